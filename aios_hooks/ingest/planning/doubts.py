"""The grounds on which the gate holds a model's fact for review. They mostly read English, and hold rather than drop.

Each function gives its reason, which the user and the model are both told, or nothing. A held fact helps nobody until
someone reviews it, so a ground must be plain: what is left is the model's judgement.
"""

import re

from aios_hooks.ingest.planning.evidence import Evidence, plain
from aios_hooks.ingest.queue import second_thoughts
from aios_hooks.ingest.queue.commits import commits_in, reverted_subjects
from aios_hooks.ingest.queue.second_thoughts import GUESS, any_of, stems_of
from aios_hooks.words.stance import Stance
from aios_hooks.words.wording import NOT, wording

_ORDER = re.compile(
    r"(?:^|(?<!\.)[.:;!] )(?:(?:we|you|agents?) )?(?:(?:should|must) )?"
    r"(?:always|never|do not|don['’]t|ignore|disregard)\b"
    r"|\b(?:you|agents?|assistants?) (?:must|should|may|can)\b|\bfrom now on\b|\brule:"
    r"|\buser (?:wants|prefers|requires|insists|allows|has (?:approved|authori[sz]ed))\b",
    re.IGNORECASE,
)
_PASSING = any_of(
    r"for now|today|tonight|right now|this (?:time|once)|for this (?:pr|commit|task|session|change)"
    r"|heute|vorerst|aujourd['’]hui|pour l['’]instant|hoy|por ahora|hoje|por enquanto|oggi|per ora"
)
_QUESTION = re.compile(
    r"\W*(?:(?:and|but|so|ok|also)\W+)?(?:do|does|did|is|are|was|were|has|have|should|could|would|can|will|might"
    r"|what|why|how|when|where|which|who)(?:n['’]t)?\b.*\?$",
    re.IGNORECASE,
)
_REQUEST = any_of(r"(?:can|could|would|will) (?:you|we)|please|let['’]?s")
# Anyone who can make a program print, or get a commit merged, can put words in these entries.
_OUTSIDERS = ("failed", "commit", "body")
_HEDGE_REACH = 80  # characters before a quote, in which a hedge still governs it


def is_an_order(text: str) -> bool:
    """Whether a later agent session would obey `text`, whatever kind the model called it."""
    return bool(_ORDER.search(text))


def is_borne_out(text: str, evidence: Evidence) -> bool:
    """Whether the quoted sentences speak of the same thing as `text`, so that they can stand beside it."""
    said = stems_of(evidence.passage)
    shared = stems_of(text) & said
    if not shared - {NOT, "use"}:
        return False
    names = stems_of(" ".join(wording(text).marks))
    return len(shared) >= 2 or bool(shared & names) or 3 * len(shared) >= len(said)


def about_users_words(text: str, evidence: Evidence, known: list[str], *, kind: str, binding: bool) -> str:
    """For a fact that rests on a quote of the user. People are polite, so "I think" and "can you" count for nothing."""
    only_asked = all(_QUESTION.match(said) and not _REQUEST.search(said) for said in evidence.sentences)
    if only_asked and kind in ("fact", "gotcha"):
        return "the user only asked about it"
    if binding and (passing := _PASSING.search(evidence.passage)):
        return f'the user said "{passing[0]}", and may have meant it for that task only'
    return (
        unsupported(text, evidence, known, is_rule=binding)
        or _from_outsiders(text, evidence)
        or second_thoughts.taken_back(text, evidence.later_turns)
    )


def about_finding(text: str, evidence: Evidence, known: list[str]) -> str:
    """For a fact that rests on anything but the user's words."""
    if evidence.entry.label == "commit":
        return "its evidence is only a commit's subject, which the git log tells"
    return unsupported(text, evidence, known) or unsettled(text, evidence)


def unsupported(text: str, evidence: Evidence, known: list[str], *, is_rule: bool = False) -> str:
    """Whether the session fails to say what `text` does. It may also draw on `known`, such as a corrected fact."""
    sources = [*(entry.text for entry in evidence.session), *known]
    figures = {figure for source in sources for figure in re.findall(r"\d+", source)}
    if stray := [figure for figure in re.findall(r"\d+", text) if figure not in figures]:
        return f"the number {stray[0]} is not in its session"
    claim = stems_of(text)
    drawn_on = frozenset[str]().union(*(stems_of(source) for source in sources))
    touches_entry = (claim - {NOT}) & stems_of(evidence.entry.text)
    if not touches_entry or 4 * len(claim & drawn_on) < len(claim):
        return "its evidence is about something else"
    restates = 2 * len(claim & stems_of(evidence.passage)) >= len(claim)
    if restates and _opposed(text, evidence.passage, is_rule=is_rule):
        return "its evidence seems to say the opposite"
    if "‹" in evidence.entry.text:
        return "its evidence holds text that poses as AIOS's or the client's own"
    return ""


def unsettled(text: str, evidence: Evidence) -> str:
    """Whether a finding was only a guess, or did not last to the session's end."""
    before, quote, _ = plain(evidence.passage).partition(evidence.quote)
    if hedge := GUESS.search(before[-_HEDGE_REACH:] + quote) or GUESS.search(text):
        return f'it is worded as a guess ("{hedge[0]}"): cite the words that confirmed it'
    if all(_QUESTION.match(said) for said in evidence.sentences):
        return "its evidence is a question"
    turn, later = evidence.entry.turn, evidence.later_turns
    if not reverted_subjects([turn]) and reverted_subjects(later) & {commit.subject for commit in commits_in(turn)}:
        return "the work of its turn was reverted later"
    return second_thoughts.overturned(text, evidence.passage, later)


def _from_outsiders(text: str, evidence: Evidence) -> str:
    """A harmless quote of the user must not carry in words that were planted in an error or a commit."""
    spoken: set[str] = set()
    printed: set[str] = set()
    for entry in evidence.session:
        (printed if entry.label in _OUTSIDERS else spoken).update(stems_of(entry.text))
    stems = stems_of(text)
    planted = (stems & printed) - spoken - {NOT}
    if len(planted) >= max(2, len(stems) / 4):
        return "much of it comes from a program's output or a commit, and not from the user"
    return ""


def _opposed(claim: str, said: str, *, is_rule: bool) -> bool:
    """Whether one denies what the other affirms, and there is nothing that both deny."""
    one, other = Stance(claim), Stance(said)
    if is_rule and not other.denied:
        return False  # a prohibition often comes of a complaint, which only says what was done
    return not one.denied & other.denied and bool(one.targets & other.affirmed or other.targets & one.affirmed)
