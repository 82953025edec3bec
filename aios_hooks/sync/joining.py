"""Keeping people apart in one vault: noting a newcomer, and making two addresses one person."""

from aios_hooks import machine
from aios_hooks.errors import UsageError
from aios_hooks.formats.table import add_row, read_rows, remove_rows
from aios_hooks.formats.text import decode, one_line
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.sync.handing_over import hand_over, sign_facts
from aios_hooks.vault import layout
from aios_hooks.vault.people import COLUMNS, OWNER, People, git_identity, own_address
from aios_hooks.vault.vault import Vault

_NOBODY = ("", "aios@localhost")  # who commits where git has no identity
_ONLY_FETCHING = ("clone:", "pull", "checkout:", "reset:", "merge ", "Branch:")


def introduce(vault: Vault, caller: Caller, *, as_owner: bool = False) -> None:
    """Note this machine's person in people.tsv, if the vault is somebody else's or has several people."""
    vault = Vault(vault.root)
    git = VaultGit(vault.root)
    people = vault.people
    if not people.persons and _has_written_here(git):
        return
    address = people.address or git_identity(vault.root)[0]
    if not people.persons:
        people = _as_of(git, "HEAD")
    if not address or not people.persons or address in people.persons:
        return
    people.persons[address] = OWNER if as_owner else address
    people.names[address] = git_identity(vault.root)[1]
    write(vault, caller, "Add a person to the vault", lambda transaction: _save(transaction, people))
    own_address(vault.root, vault.state)


def step_aside(vault: Vault, caller: Caller, commit: str) -> None:
    """Before a first merge with somebody else's vault, mark all that is unmarked here, or it would become theirs."""
    git = VaultGit(vault.root)
    ours, theirs = _as_of(git, "HEAD"), _as_of(git, commit)
    address, name = git_identity(vault.root)
    if address and not vault.exists(layout.PEOPLE):
        ours.persons[address], ours.names[address] = OWNER, name
    owners = [each for each, person in ours.persons.items() if person == OWNER]
    known_there = [theirs.persons[each] for each in owners if each in theirs.persons]
    if not owners or not theirs.persons or OWNER in known_there:
        return
    person = known_there[0] if known_there else owners[-1]
    ours.persons = {**ours.persons, **dict.fromkeys(owners, person), **theirs.persons}
    ours.names.update(theirs.names)

    def work(transaction: Transaction) -> None:
        hand_over(transaction, OWNER, person)
        sign_facts(transaction, person)
        _save(transaction, ours)

    write(vault, caller, "Mark whose notes these are, to join another's vault", work)


def same_as(vault: Vault, caller: Caller, address: str) -> None:
    """The user is also the person with this address. The two sets of profiles are merged."""
    address = address.strip().lower()

    def work(transaction: Transaction) -> None:
        people = People(transaction.read(layout.PEOPLE), own_address(vault.root, vault.state))
        if address not in people.persons:
            raise UsageError(f"Nobody else in this vault has the address {one_line(address)}. See {layout.PEOPLE}.")
        kept, given_up = people.persons[address], people.me
        if given_up == OWNER:
            kept, given_up = given_up, kept
        if kept != given_up:
            hand_over(transaction, given_up, kept)
            people.persons.update({each: kept for each, person in people.persons.items() if person == given_up})
            _save(transaction, people)

    write(vault, caller, "Make two addresses one person", work, undoable=True)


def news_of_others(vault: Vault) -> list[str]:
    """What to tell this machine's user, once, when the vault turns out to hold another person."""
    people = vault.people
    told = f"{vault.state}/told-of-others"
    if not people.others or machine.load_state(told):
        return []
    machine.save_state(told, {"told": True})
    names = ", ".join(f"{people.names[address]} <{address}>" for address in people.others[:5])
    return [
        f"You share this vault with {one_line(names)}. All of you can read everything in it, prompts and profiles too, "
        "though each agent is given only its own user's. If that is you, run `aios sync --same-as ADDRESS`."
    ]


def _has_written_here(git: VaultGit) -> bool:
    """Whether this clone has made commits. Its user is then the owner, whatever address git has by now."""
    entries = git.call("reflog", "--format=%gs", "-n50")[1].decode("utf-8", "replace").splitlines()
    return not all(entry.startswith(_ONLY_FETCHING) for entry in entries)


def _as_of(git: VaultGit, commit: str) -> People:
    """The people of a commit. With no people.tsv, every address that has committed is the owner's."""
    if table := git.file_at(commit, layout.PEOPLE):
        return People(decode(table, layout.PEOPLE))
    people = People()
    authors = git.call("log", "--format=%ae %an", commit, "--")[1].decode("utf-8", "replace")
    for author in dict.fromkeys(authors.split("\n")):
        address, _, name = author.partition(" ")
        if address not in _NOBODY:
            people.persons[address.lower()], people.names[address.lower()] = OWNER, name
    return people


def _save(transaction: Transaction, people: People) -> None:
    """Only the rows that change are written, so that comments stay."""
    text = transaction.read(layout.PEOPLE) or "# " + "\t".join(COLUMNS) + "\n"
    saved = People(text).persons
    changed = [address for address, person in people.persons.items() if saved.get(address) != person]
    rows = read_rows(text, layout.PEOPLE, COLUMNS, 1)
    text = remove_rows(text, {number for number, row in rows if row[0].lower() in changed})
    for address in changed:
        text = add_row(text, [address, one_line(people.names[address]), people.persons[address]])
    transaction.write(layout.PEOPLE, text)
