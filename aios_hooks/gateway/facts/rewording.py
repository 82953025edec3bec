"""Whether an agent's sentence only puts what the user said in other words, so that their words can stand beside it.

It errs towards no: the fact is then the agent's, and a rule waits for review.
"""

import re
from collections.abc import Iterable

from aios_hooks.words.sentences import sentences
from aios_hooks.words.stance import Stance
from aios_hooks.words.wording import QUALIFIER, wording

_CLAUSE_END = re.compile(r"[,;:.!?]\s|[(—]|\b(?:and|or|but|because|so|then)\b", re.IGNORECASE)
_POLITE_REQUEST = re.compile(r"\b(?:can|could|would|will) you (?:please )?", re.IGNORECASE)
_SOMEONE_ELSE = re.compile(r"\b(?:says?|said|wrote|writes|claims?|suggest(?:s|ed)|thinks|whether)\b|\"[^\"]{20}")
_PLACE = re.compile(r"\b(?:in|on|for|during|before|after|under|inside|outside)((?: [^\s,;]+){1,2})", re.IGNORECASE)
_IDLE_NOW = re.compile(r"\bfrom now on\b|(?<!for )\bnow\b", re.IGNORECASE)
_GERUND_STOP = re.compile(r"\bstop(?= \w+ing\b)", re.IGNORECASE)
_INSTRUCTION = re.compile(
    r"(?:^|[,.;:] )(?:(?:we|you|please) )?(?:always|never|do not|don['’]t|use|prefer|avoid|run|keep|write|install|put"
    r"|ask|add|stop|only)\b|\b(?:must|should|from now on)\b",
    re.IGNORECASE,
)
# These are in many an instruction, and say nothing of what it is about.
_IDLE_WORDS = wording("use always must should with here this project repo instead any all every stop now from not")
_IDLE = _IDLE_WORDS.stems.union(_IDLE_WORDS.terms)
_LONGEST_QUOTE = 300


def quote_behind(turns: Iterable[str], text: str, known: str = "") -> str:
    """The user's latest sentences that `text` rewords. It may also draw on `known`, the fact that it corrects."""
    for turn in reversed(list(turns)):
        said = sentences(turn)
        for start in reversed(range(len(said))):
            for passage in (said[start], " ".join(said[start : start + 2])):
                if len(passage) <= _LONGEST_QUOTE and _rewords(text, passage, known):
                    return passage
    return ""


def is_an_instruction(text: str) -> bool:
    return bool(_INSTRUCTION.search(text))


def _rewords(text: str, passage: str, known: str) -> bool:
    if _POLITE_REQUEST.search(passage):
        passage = _POLITE_REQUEST.sub("", passage).rstrip("?")
    if "?" in passage or passage.endswith("…") or _SOMEONE_ELSE.search(passage):
        return False
    return _adds_little(text, passage, known) and _drops_no_limit(text, passage) and _takes_same_side(text, passage)


def _adds_little(text: str, passage: str, known: str) -> bool:
    """Each of its clauses is half the user's at least, and none brings in a number or a name."""
    said = _subject(passage)
    drawn_on = said | _subject(known)
    names = _subject(" ".join(wording(text).marks))
    if len(_subject(text) & said) < min(2, len(_subject(text))) or not _subject(text) or names - drawn_on:
        return False
    is_borne_out = (len(clause - drawn_on) <= min(2, 2 * len(clause & drawn_on)) for clause in _clauses(text))
    return all(is_borne_out) and 2 * len(_subject(text) & drawn_on) >= len(_subject(text))


def _drops_no_limit(text: str, passage: str) -> bool:
    """Without its "on Fridays" or its "if CI is down", a rule would reach further than the user's words did."""
    conditions = {word.lower() for word in QUALIFIER.findall(_IDLE_NOW.sub("", passage))}
    if conditions - {word.lower() for word in QUALIFIER.findall(text)}:
        return False
    kept = _subject(text)
    places = filter(None, map(_subject, _PLACE.findall(_IDLE_NOW.sub("", passage))))
    touched = [clause for clause in _clauses(passage) if clause & kept]
    return all(place & kept for place in places) and all(2 * len(clause & kept) >= len(clause) for clause in touched)


def _takes_same_side(text: str, passage: str) -> bool:
    ours, theirs = Stance(text), Stance(_GERUND_STOP.sub("do not", passage))
    at_odds = (ours.affirmed & theirs.denied | ours.denied & theirs.affirmed) - _IDLE
    if ours.denied and ours.denied <= theirs.denied:
        # "Don't use print for debugging, use logging" rules out no debugging: "Use logging for debugging, not print".
        at_odds -= (_setting(text) & _setting(passage)) - theirs.targets - ours.denied
    if at_odds:
        return False
    if theirs.denied and not ours.denied:  # a denial may reach over a comma, as in "don't use tabs, or add semicolons"
        return False
    shared = (set(wording(text).terms) & set(wording(passage).terms)) - _IDLE
    orders = [[term for term in dict.fromkeys(wording(each).terms) if term in shared] for each in (text, passage)]
    return orders[0] == orders[1] or bool(ours.denied)  # "tabs over spaces" is not "spaces over tabs"


def _setting(text: str) -> set[str]:
    """The terms that say where or when, as in "for debugging"."""
    return {term for place in _PLACE.findall(text) for term in wording(place).terms}


def _clauses(text: str) -> list[frozenset[str]]:
    return list(filter(None, map(_subject, _CLAUSE_END.split(text))))


def _subject(text: str) -> frozenset[str]:
    return wording(text.casefold().replace("`", "")).stems - _IDLE
