"""Where the user left off: this branch's work, from the latest digests, and which other branches have some open."""

from aios_hooks.capture.typed import is_filler
from aios_hooks.formats.clock import believed, days_since
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.text import both_ends, shorten
from aios_hooks.repo.git import Call, GitUnavailableError
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SESSIONS = 20
_OTHER_BRANCHES = 5
_OTHER_BRANCH_DAYS = 14
_DETACHED = "detached"
_FROM_GIT = ("commit", "changed", "new")
_HANDS_ON = (*_FROM_GIT, "edited", "failed", "worked")
_UNFINISHED = (
    "still to", "still need", "left to", "to do", "todo", "remain", "next step", "next up", "next:", "not yet",
    "n't yet", "half done", "halfway", "unfinished", "in progress",
)  # fmt: skip
_SHORTEST_ANSWER = 30


class Handoff:
    """How a run of turns ended. Small talk after the work does not take its place."""

    def __init__(self, turns: list[Turn]) -> None:
        work = [turn for turn in turns if is_work(turn)]
        self.has_work = bool(work)
        self._turns = turns
        self._telling = work or turns
        self.last = self._telling[-1]

    @property
    def asked(self) -> list[str]:
        until_the_works_end = self._turns[: self._turns.index(self.last) + 1]
        return _requests(until_the_works_end)[-2:]

    @property
    def commits(self) -> list[str]:
        return [text for turn in self._turns for text in turn.texts("commit")][-4:]

    def uncommitted(self, label: str) -> list[str]:
        """A later commit may have taken files in, so only the last look at the checkout counts."""
        looks = [turn for turn in self._turns if any(found in _FROM_GIT for found, _ in turn.entries)]
        return [text for turn in looks[-1:] for text in turn.texts(label)]

    @property
    def closing(self) -> str:
        answers = [text for turn in self._telling for text in turn.texts("closing") if _is_answer(turn, text)]
        return "".join(answers[-1:])

    @property
    def afterwards(self) -> "Handoff | None":
        """The talk that followed the work, which may have settled something about it."""
        later = self._turns[self._turns.index(self.last) + 1 :]
        return Handoff(later) if _requests(later) else None

    @property
    def is_open(self) -> bool:
        has_files = self.uncommitted("changed") or self.uncommitted("new")
        only_edited = self.last.texts("edited") and not self.last.texts("commit")
        return bool(has_files or only_edited) or _is_unfinished(self.closing)


def is_work(turn: Turn) -> bool:
    """Whether a turn did something, or told of something that is left to do."""
    return any(label in _HANDS_ON or (label == "closing" and _is_unfinished(text)) for label, text in turn.entries)


def left_off(vault: Vault, project: Project, stands: "Callable[[str], bool]", problems: list[str]) -> list[str]:
    """Only excerpts that `stands` passes: none may bring back what has since been corrected or forgotten."""
    call = _list_branches(project)  # git works while the digests are read
    by_branch = _by_branch(digests.latest_sessions(vault, project, _SESSIONS, problems))
    stands = _minding_forgotten_precedents(vault, project, stands)
    current, existing = _branches_from(call)
    if not existing or not any(by_branch):  # with no git to ask, all work is this checkout's
        here = _latest_first([handoff for handoffs in by_branch.values() for handoff in handoffs])
        return _lines(here, stands)
    here = _latest_first(by_branch.pop(current, []) + by_branch.pop("", []))
    if not here:  # the branch may have been renamed, or have taken in one that was then deleted
        here = _latest_first([x for name in by_branch.keys() - existing for x in by_branch[name] if x.has_work])
    return _lines(here, stands) + _other_branches({name: by_branch[name] for name in by_branch.keys() & existing})


def branches(project: Project) -> tuple[str, set[str]]:
    """The checkout's branch, and all that its repo has."""
    return _branches_from(_list_branches(project))


def _minding_forgotten_precedents(
    vault: Vault, project: Project, stands: "Callable[[str], bool]"
) -> "Callable[[str], bool]":
    """As `stands`, but it also refuses the words of a passage that the user has forgotten."""
    if not vault.exists(project.forgotten_precedents):
        return stands
    from aios_hooks.recall.precedents.forgotten import forgotten_lines

    forgotten = forgotten_lines(vault, project, digests.of_latest_sessions(vault, project, _SESSIONS))
    return lambda text: text not in forgotten and stands(text)


def _list_branches(project: Project) -> Call | None:
    if not project.checkout:
        return None
    try:
        return Call(project.checkout, "for-each-ref", "--format=%(HEAD)%(refname:lstrip=2)", "refs/heads", timeout=2)
    except GitUnavailableError:
        return None


def _branches_from(call: Call | None) -> tuple[str, set[str]]:
    if not call:
        return "", set()
    try:
        listing = call.output()
    except GitUnavailableError:
        return "", set()
    rows = (listing or "").splitlines()
    current = next((row[1:] for row in rows if row.startswith("*")), _DETACHED)
    return current, {row.lstrip("* ") for row in rows}


def _by_branch(sessions: list[list[Turn]]) -> dict[str, list[Handoff]]:
    """What each session did on each branch."""
    handoffs: dict[str, list[Handoff]] = {}
    for session in sessions:
        turns: dict[str, list[Turn]] = {}
        for turn in session:
            name = turn.branch.partition(" ")[0]  # a detached checkout's commit follows a space
            turns.setdefault(_DETACHED if name == "HEAD" else name, []).append(turn)
        for name, on_branch in turns.items():
            handoffs.setdefault(name, []).append(Handoff(on_branch))
    return handoffs


def _latest_first(handoffs: list[Handoff]) -> list[Handoff]:
    return sorted(handoffs, key=lambda handoff: believed(handoff.last.time), reverse=True)


def _lines(handoffs: list[Handoff], stands: "Callable[[str], bool]") -> list[str]:
    """The latest work first, and then one more session."""
    telling = [handoff for handoff in handoffs if handoff.has_work or handoff.asked or handoff.closing]
    latest_work = [handoff for handoff in telling if handoff.has_work][:1]
    shown = [*latest_work, *(handoff for handoff in telling if handoff not in latest_work)][:2]
    return [line for handoff in shown for line in _session_lines(handoff, stands)]


def _session_lines(handoff: Handoff, stands: "Callable[[str], bool]") -> list[str]:
    parts = [("asked", text, shorten(text, 220)) for text in handoff.asked]
    parts += [("committed", text, shorten(text, 110)) for text in handoff.commits]
    parts += [("uncommitted", text, shorten(text, 160)) for text in handoff.uncommitted("changed")]
    parts += [("new files", text, shorten(text, 120)) for text in handoff.uncommitted("new")]
    parts.append(("ended with", handoff.closing, both_ends(handoff.closing, 400)))
    if talk := handoff.afterwards:
        parts.append(("then asked", talk.asked[-1], shorten(talk.asked[-1], 160)))
        parts.append(("and was told", talk.closing, both_ends(talk.closing, 200)))
    lines = [f"{word}: {shown}" for word, text, shown in parts if text and stands(text)]
    if lines:
        branch = f" on {handoff.last.branch}" if handoff.last.branch else ""
        lines[0] = f"{handoff.last.time[:16].replace('T', ' ')} UTC{branch}, {lines[0]}"
    return lines


def _other_branches(by_branch: dict[str, list[Handoff]]) -> list[str]:
    latest = [x for each in by_branch.values() for x in _latest_first([x for x in each if x.has_work])[:1]]
    still_open = [x for x in _latest_first(latest) if x.is_open and days_since(x.last.time) <= _OTHER_BRANCH_DAYS]
    names = [f"{handoff.last.branch} ({handoff.last.time[:10]})" for handoff in still_open[:_OTHER_BRANCHES]]
    return [f"Other branches with open work: {', '.join(names)}"] if names else []


def _requests(turns: list[Turn]) -> list[str]:
    return [text for turn in turns for text in turn.texts("user") if not is_filler(text)]


def _is_answer(turn: Turn, closing: str) -> bool:
    """A few words that nobody asked for are a goodbye, on a turn that git alone put in the digest."""
    return bool(turn.texts("user")) or len(closing) >= _SHORTEST_ANSWER


def _is_unfinished(closing: str) -> bool:
    """A question, as in "Anything else to do?", tells of no work."""
    said = closing.lower()
    if said.endswith("?"):
        said = said.rpartition(". ")[0]
    return any(words in said for words in _UNFINISHED)
