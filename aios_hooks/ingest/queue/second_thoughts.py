"""Seeing that a statement was only a guess, or that a later turn went back on it. It reads English only.

It looks at single sentences and for plain words. A long message holds "actually" or "might" somewhere as a matter of
course, and that says nothing about the statement at hand.
"""

import re
from collections.abc import Iterator

from aios_hooks.formats.digest import Turn
from aios_hooks.words.sentences import sentences
from aios_hooks.words.wording import NOT, wording


def any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?!\w)", re.IGNORECASE)


GUESS = any_of(
    r"maybe|perhaps|probably|possibly|likely|presumably|suspect(?:s|ed)?|(?:my|best|a|I) guess|hypothesis|theory"
    r"|(?:might|could|may) (?:be|have been)|(?:seems?|appears?) (?:to|like|that)|I (?:think|believe|bet|wonder)"
    r"|not sure|unconfirmed|I(?: would|['’]d)? (?:recommend|suggest|propose)|(?:we|you) could|one option"
)
_CAUSE = any_of(r"cause[sd]?|because|due to|culprit|blame[sd]?|comes? from|(?:problem|issue|reason|bug) (?:is|was)")
_REAL_CAUSE = any_of(r"(?:real|actual|true) (?:root )?(?:cause|problem|issue|reason)|turn(?:s|ed) out|red herring")
_TAKES_BACK = any_of(
    r"scratch that|never ?mind|changed my mind|on second thought|forget (?:that|what)|was wrong|my mistake"
)
_RULES_OUT = re.compile(
    r"\b(?:it (?:was|is)(?: not|n['’]t)|it['’]s not|ruled out|unrelated to|nothing to do with)((?: [\w-]+){1,3})"
    r"|((?:[\w-]+ ){1,3})(?:ha[sd] nothing to do with|(?:was|is)(?: not|n['’]t) (?:the (?:cause|problem|issue)|it\b))",
    re.IGNORECASE,
)
_FORBIDS = re.compile(r"(?:\bnot|n['’]t|\b(?:never|instead of|no longer))((?: [\w-]+){1,3})", re.IGNORECASE)
_TURNS_AROUND = any_of(r"actually|after all|instead|no longer")
_MARKS = re.compile(r"[`*?]")
_NOT_SPEECH = ("failed", "worked", "changed", "new", "edited", "refused", "asked")


def stems_of(text: str) -> frozenset[str]:
    """What `text` speaks of, however it capitalises a name or marks up code."""
    return wording(_MARKS.sub(" ", text.casefold())).stems


def taken_back(text: str, later: list[Turn]) -> str:
    """Why the user may no longer stand by `text`, going by the session's `later` turns; empty if nothing says so."""
    subject = _subject(text)
    for turn in later:
        for said in turn.texts("user"):
            if _TAKES_BACK.search(said) and len(subject & stems_of(said)) >= min(2, len(subject) / 4):
                return "the user may have taken it back later in the session"
            for sentence in sentences(said):
                forbidden = _named_after(_FORBIDS, sentence) - _named_after(_FORBIDS, text)
                if _TURNS_AROUND.search(sentence) and forbidden & subject and _share(subject, sentence) >= 1 / 3:
                    return "the user may have taken it back later in the session"
    return ""


def overturned(text: str, said_as: str, later: list[Turn]) -> str:
    """Why the session's `later` turns may disprove a finding, which was first `said_as`; empty if none does."""
    subject = _subject(text)
    is_diagnosis = bool(_CAUSE.search(text) or _CAUSE.search(said_as))
    cleared_already = _named_after(_RULES_OUT, f"{text} {said_as}") | _named_after(_FORBIDS, text)
    names = stems_of(" ".join(wording(text).marks))
    is_next_answer = True
    for turn in later:
        for sentence in _spoken_sentences(turn):
            share = _share(subject, sentence)
            ruled_out = subject & (_named_after(_RULES_OUT, sentence) - cleared_already)
            withdrawn = _TAKES_BACK.search(sentence) and share >= 1 / 3
            # A session may chase several faults, so a cause that names no subject is about the latest one.
            real_cause = _REAL_CAUSE.search(sentence) and (is_next_answer or share >= 1 / 4)
            rival_cause = _CAUSE.search(sentence) and is_next_answer and share >= 1 / 3
            other_cause = is_diagnosis and (real_cause or rival_cause) and share < 2 / 3
            cleared = ruled_out and (is_next_answer or share >= 1 / 3 or ruled_out & names)
            if withdrawn or other_cause or cleared:
                return "a later turn of the session may overturn it"
        is_next_answer = is_next_answer and not turn.texts("closing")
    return ""


def _spoken_sentences(turn: Turn) -> Iterator[str]:
    for label, text in turn.entries:
        if label not in _NOT_SPEECH:
            yield from sentences(text)


def _subject(text: str) -> frozenset[str]:
    return stems_of(_CAUSE.sub("", text)) - {NOT}


def _share(subject: frozenset[str], sentence: str) -> float:
    """How much of a statement's subject the sentence speaks of, from 0 to 1."""
    return len(subject & stems_of(sentence)) / (len(subject) or 1)


def _named_after(pattern: re.Pattern[str], text: str) -> frozenset[str]:
    """The words that the groups of `pattern` catch in `text`."""
    caught = (group for match in pattern.finditer(text) for group in match.groups() if group)
    return stems_of(" ".join(caught))
