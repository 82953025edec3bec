"""The people who share a vault, and which of them is at this machine.

A vault of one person has no people.tsv, and nothing in it is marked. Once there are several, what is unmarked is still
the owner's. The digests and profiles of anyone else have that person's mark in their names.
"""

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

COLUMNS = ("address", "name", "person")
OWNER = "owner"


class People:
    """A person is OWNER, or the address with which they joined. `persons` and `names` are by git address."""

    def __init__(self, table: str = "", address: str = "") -> None:
        self.persons: dict[str, str] = {}
        self.names: dict[str, str] = {}
        if table:
            from aios_hooks.formats.table import read_rows

            for _, (known, name, person) in read_rows(table, layout.PEOPLE, COLUMNS, 1):
                self.persons[known.lower()] = (person or known).lower()
                self.names[known.lower()] = name or known
        self.address = address
        # A machine with no git identity, such as that of a scheduled job, works for the owner.
        self.me = self.persons.get(address, address) or OWNER
        self.mark = mark_of(self.me)
        self._own_marks = {self.mark, *(mark_of(each) for each, person in self.persons.items() if person == self.me)}

    @property
    def others(self) -> list[str]:
        """The addresses of everyone else."""
        return [address for address, person in self.persons.items() if person != self.me]

    def is_anothers(self, path: str) -> bool:
        """Whether the file is a digest or a profile of somebody else."""
        if not self.persons or not layout.is_personal(path):
            return False
        return layout.name_and_mark(path)[1] not in self._own_marks

    def other_author(self, fact: "Fact") -> str:
        """The name of who said a fact, if that is known and is somebody else."""
        author = fact.author.lower()
        if not self.persons or (not author and (not fact.date or layout.is_personal(fact.path))):
            return ""
        for address, person in self.persons.items():
            if author in (address, mark_of(address)) or (not author and person == OWNER):
                return self.names[address] if person != self.me else ""
        return author if author != self.address else ""


def mark_of(person: str) -> str:
    """A hash, since an address may hold a word that is walled into some scope."""
    return "" if person == OWNER else f"~{short_hash(person)}"


def git_identity(root: str) -> tuple[str, str]:
    """The address and the name that git is set to use in the vault. Both are empty if it would have to guess."""
    from aios_hooks.repo.git import git

    identity = git(root, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or ""
    name, _, rest = identity.partition("<")
    return rest.partition(">")[0].strip().lower(), " ".join(name.split())


def own_address(root: str, state: str) -> str:
    """This machine's address. The first is kept: hooks cannot wait for git, and a new address is no new person."""
    address = str(machine.load_state(f"{state}/person").get("address", ""))
    if not address and (address := git_identity(root)[0]):
        try:
            machine.save_state(f"{state}/person", {"address": address})
        except OSError:
            pass  # the next call is only slower
    return address
