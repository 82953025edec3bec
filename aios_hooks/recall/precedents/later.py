"""What came after a precedent: the conversations and commits that may amend it, and changes to its code.

An amendment is often short and shares few words with the prompt, so it is found from the precedent that it amends.
No wording tells an amendment for sure, so whatever returns to the same subject counts.
"""

import os

from aios_hooks.formats.clock import instant
from aios_hooks.recall.precedents.index import ROWS_A_KIND, PrecedentIndex
from aios_hooks.recall.precedents.matching import nearest_rows, word_evidence
from aios_hooks.recall.precedents.precedent import AGENT, BARE_COMMIT, COMMIT, CONVERSATION, Precedent
from aios_hooks.recall.precedents.weights import shared_keywords

_SAME_SUBJECT = 0.6
_SPEAKS_OF_CHANGE, _SHARES_A_FILE, _TASK_SHARE = 0.2, 0.1, 0.3
_SIGNS_OF_CHANGE = (
    "actually", "amend", "any more", "anymore", "change of", "changed my", "changed our", "earlier", "from now on",
    "going forward", "instead", "no longer", "overturn", "previous", "revers", "revert", "revis", "scratch that",
    "supersed", "switch", "update on", "update to", "we agreed", "we decided", "we settled",
)  # fmt: skip
_INQUIRIES = ("why ", "what ", "where ", "when ", "which ", "who ", "how ")
_OFFERS = ("why not ", "why don", "what if ", "what about ", "how about ")
_PADDING_TERMS = 10  # so that two very short texts are not alike for one word
_CANDIDATES = 24
_ROWS_A_FILE = 8
_FILES = 3
_LONGEST_CHAIN = 3
_MOST_SHOWN = 2


def amendments(index: PrecedentIndex, precedent: Precedent, task: dict[str, float]) -> list[Precedent]:
    """The latest words on a precedent's subject, oldest first. An amendment may itself have been amended."""
    found: dict[str, Precedent] = {}
    latest = precedent
    for _ in range(_LONGEST_CHAIN):
        later = [each for each in _on_the_same_subject(index, latest, task) if each.id != precedent.id]
        if not later:
            break
        found.update((each.id, each) for each in later)
        latest = max(later, key=in_order)
    return sorted(found.values(), key=in_order)[-_MOST_SHOWN:]


def changes_since(
    index: PrecedentIndex, precedent: Precedent, checkout: str, at_hand: str
) -> tuple[str, Precedent | None]:
    """One of the precedent's files that is gone or has changed since, and the last commit to change it.

    The path is empty if there is none. Of several, the file `at_hand` matters most.
    """
    for path in [at_hand] if at_hand in precedent.files else precedent.files[:_FILES]:
        rows = [row for kind in (COMMIT, BARE_COMMIT) for row in index.rows_tied_to(path, kind, 3, precedent.time)]
        commits = sorted((each for each in index.at(rows) if _is_later(each, precedent)), key=in_order)
        written = _last_written(f"{checkout}/{path}")
        only_its_own_edits = precedent.kind == CONVERSATION and len(commits) == 1 and "" < written < precedent.time
        if checkout and not written:
            return path, None
        if commits and not only_its_own_edits:
            return path, commits[-1]
    return "", None


def _last_written(path: str) -> str:
    """The instant of a file's last change. Empty if there is no such file."""
    try:
        return instant(os.lstat(path).st_mtime)
    except OSError:
        return ""


def _on_the_same_subject(index: PrecedentIndex, precedent: Precedent, task: dict[str, float]) -> list[Precedent]:
    rows = {
        row
        for path in precedent.files[:_FILES]
        for kind in (CONVERSATION, COMMIT, BARE_COMMIT)
        for row in index.rows_tied_to(path, kind, _ROWS_A_FILE, precedent.time)
    }
    later = [each for each in index.at(rows) if _is_later(each, precedent)]
    keywords = shared_keywords(index, precedent, later)
    alike = index.at(set(nearest_rows(index, keywords, _CANDIDATES)) - rows)
    later += [each for each in alike if _is_later(each, precedent)]
    later = [each for each in later if not _only_inquires(each)]
    return [each for each in later if _kinship(precedent, each, keywords, task) >= _SAME_SUBJECT]


def _only_inquires(precedent: Precedent) -> bool:
    """Whether a conversation only asks how things stand, and so changes nothing. "Can we…?" is a request."""
    if precedent.kind != CONVERSATION or precedent.changed:
        return False
    said = [text.lower() for speaker, text in precedent.lines if speaker != AGENT]
    is_one_question = (text.find("?") == len(text) - 1 and ". " not in text for text in said)
    return all(is_one_question) and all(text.startswith(_INQUIRIES) and not text.startswith(_OFFERS) for text in said)


def _kinship(earlier: Precedent, later: Precedent, keywords: dict[str, float], task: dict[str, float]) -> float:
    later_terms = set(later.terms.split())
    shared = sum(weight * weight for term, weight in keywords.items() if term in later_terms)
    sizes = (len(later_terms) + _PADDING_TERMS) * (len(set(earlier.terms.split())) + _PADDING_TERMS)
    kinship: float = shared / sizes**0.25 + _TASK_SHARE * min(word_evidence(later, task), 1)
    said = " ".join(text for speaker, text in later.lines if speaker != AGENT).lower()
    if any(sign in said for sign in _SIGNS_OF_CHANGE):
        kinship += _SPEAKS_OF_CHANGE
    if not set(earlier.files).isdisjoint(later.files):
        kinship += _SHARES_A_FILE
    return kinship


def _is_later(one: Precedent, other: Precedent) -> bool:
    return in_order(one) > in_order(other)


def in_order(precedent: Precedent) -> tuple[str, bool, int]:
    """A key for sorting by time. Times are whole seconds, and a turn is recorded after the commits made in it."""
    return precedent.time, precedent.kind == CONVERSATION, precedent.row % ROWS_A_KIND
