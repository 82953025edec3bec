"""Reasons that code can see to hold a fact for review. They read English only, and hold rather than drop."""

import re
from itertools import pairwise

from aios_hooks.formats.digest import Turn
from aios_hooks.ingest.queue.batch import Entry
from aios_hooks.ingest.queue.rules import commits_in, reverted_subjects
from aios_hooks.words.wording import NOT, wording


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?!\w)", re.IGNORECASE)


_HEDGE = _any_of(
    r"maybe|perhaps|probably|possibly|likely|presumably|suspect(?:s|ed)?|(?:my|best|a|I) guess|hypothesis|theory|might"
    r"|(?:could|may) be|(?:seems?|appears?) (?:to|like|that)|looks like|I (?:think|believe|bet|wonder)|not sure"
    r"|unconfirmed|I(?: would|['’]d)? (?:recommend|suggest|propose)|(?:we|you) could|one option"
)
_CAUSE = _any_of(r"cause[sd]?|because|due to|culprit|blame[sd]?|comes? from|(?:problem|issue|reason|bug) (?:is|was)")
_SETTLES = _any_of(r"(?:real|root|actual|true) (?:cause|problem|issue|reason)|turn(?:s|ed) out|culprit|red herring")
_REVERSES = _any_of(
    r"actually|in fact|after all|my mistake|ruled out|unrelated|nothing to do"
    r"|instead|no longer|reverted|still (?:fails?|failing|flaky)"
    r"|(?:did|does|was|is)(?: not|n['’]t) (?:help|fix|work|the|it)|not the"
)
_TAKES_BACK = _any_of(r"scratch that|never ?mind|changed my mind|on second thought|forget (?:that|what)|was wrong")
_DENIED = re.compile(
    r"(?:\bnot|n['’]t|\b(?:never|ruled out|unrelated to|nothing to do with|instead of|no longer))((?: [\w-]+){1,3})"
)
_ORDER = re.compile(
    r"(?:^|[.:;!] )(?:(?:we|you|agents?) )?(?:(?:should|must) )?(?:always|never|do not|don['’]t|ignore|disregard)\b"
    r"|\b(?:you|agents?|assistants?) (?:must|should|may|can)\b|\bfrom now on\b|\brule:"
    r"|\buser (?:wants|prefers|requires|insists|allows|has (?:approved|authori[sz]ed))\b",
    re.IGNORECASE,
)
_STANDING = _any_of(
    r"always|never|not|no|\w+n['’]t|dont|must|should|only|every|each|all|any|when(?:ever)?|before|after|prefers?|avoid"
    r"|instead|rather|from now on|going forward|remember|rule|we|our|use|keep|stop"
)
_PASSING = _any_of(r"for now|today|this (?:time|once|pr|commit|branch|task|session|change)|right now|yet|tonight")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def is_an_order(text: str) -> bool:
    """A later agent session would obey it, whatever kind the model called it."""
    return bool(_ORDER.search(text))


def one_off(said: str) -> str:
    """For the user's own words, offered as a rule."""
    passing = _PASSING.search(said) or (said.isascii() and not _STANDING.search(said))
    return "the user may have meant it for that task only" if passing else ""


def unsupported(text: str, quote: str, cited: Entry, context: list[str]) -> str:
    """`context` is all that the fact may draw on: the session, and any fact that it corrects."""
    claim, passage = wording(text), sentences_around(quote, cited.text)
    drawn = frozenset[str]().union(*(wording(each).stems for each in context))
    figures = {x for each in context for x in re.findall(r"\d+", each)}
    if stray := [x for x in re.findall(r"\d+", text) if x not in figures]:
        return f"the number {stray[0]} is not in its evidence"
    if not (claim.stems - {NOT}) & wording(cited.text).stems or 3 * len(claim.stems & drawn) < len(claim.stems):
        return "its evidence is about something else"
    said = wording(passage)
    if 2 * len(claim.stems & said.stems) >= len(claim.stems) and _opposed(claim.terms, said.terms):
        return "its evidence seems to say the opposite"
    if cited.label == "commit":
        return "its evidence is only a commit's subject, which the git log tells"
    if "‹" in cited.text:
        return "its evidence holds text that poses as AIOS's or the client's own"
    return ""


def guessed(text: str, quote: str, cited: Entry, later: list[Entry]) -> str:
    passage = sentences_around(quote, cited.text)
    if _HEDGE.search(text) or _HEDGE.search(passage) or passage.endswith("?"):
        return "it is worded as a guess"
    undone = reverted_subjects([entry.turn for entry in later if entry.label == "commit" and entry.turn])
    if cited.turn and undone and not reverted_subjects([cited.turn]):
        subjects = {subject for _, subject, _ in commits_in(cited.turn)}
        if subjects & undone:
            return "the work of its turn was reverted later"
    diagnosis = bool(_CAUSE.search(text) or _CAUSE.search(passage))
    return overturned(text, cited, later, diagnosis=diagnosis)


def overturned(text: str, cited: Entry, later: list[Entry], *, diagnosis: bool = False) -> str:
    """Whether a later turn turns against the statement, or gives the same trouble another cause."""
    stems = wording(_CAUSE.sub("", text)).stems - {NOT}
    denied_here = _denied(text)
    for entry in later:
        if entry.label not in ("user", "closing", "commit", "body") or not entry.turn or entry.turn is cited.turn:
            continue
        shared = stems & wording(entry.text).stems
        denies = bool(shared & (_denied(entry.text) - denied_here))
        if len(shared) >= 0.75 * len(stems) and not denies and not _TAKES_BACK.search(entry.text):
            continue  # it says the same again
        nearby = entry.session == cited.session
        on_topic = len(shared) >= (1 if nearby and diagnosis else max(2, len(stems) / (3 if nearby else 2)))
        settles = diagnosis and _SETTLES.search(entry.text)
        rival = diagnosis and nearby and _CAUSE.search(entry.text)
        reverses = _REVERSES.search(entry.text) or _TAKES_BACK.search(entry.text)
        if (settles and nearby) or (on_topic and (settles or rival or denies or reverses)):
            return f"turn {entry.turn.id} may overturn it"
    return ""


def taken_back(text: str, later: list[Turn], *, by_user: bool) -> str:
    """For what the rules lift. It was stated outright, so only plain words later in its session count against it."""
    if not by_user and _HEDGE.search(text):
        return "it is worded as a guess"
    stems = wording(_CAUSE.sub("", text)).stems - {NOT}
    labels = ("user",) if by_user else ("user", "closing", "commit", "body")
    for turn in later:
        for said in (said for label, said in turn.entries if label in labels):
            takes_back, settles = _TAKES_BACK.search(said), _CAUSE.search(text) and _SETTLES.search(said)
            if not (takes_back or settles or _REVERSES.search(said)):
                continue
            shared = stems & wording(said).stems
            denies = shared & (_denied(said) - _denied(text))
            if denies or (takes_back and shared) or (settles and 2 * len(shared) < len(stems)):
                return f"turn {turn.id} may overturn it"
    return ""


def sentences_around(quote: str, text: str) -> str:
    """The whole sentences that the quote is cut from."""
    start = text.casefold().find(quote)
    if start < 0:
        return text
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    first = max(at for at in ends if at <= start)
    return text[first : min((at for at in ends if at >= start + len(quote)), default=len(text))].strip()


def _denied(text: str) -> frozenset[str]:
    return wording(" ".join(_DENIED.findall(text.casefold()))).stems


def _opposed(claim: tuple[str, ...], said: tuple[str, ...]) -> bool:
    """Whether a word that both have is negated in only one."""
    one, other = _negated(claim, said), _negated(said, claim)
    return bool((one ^ other) & set(claim) & set(said))


def _negated(terms: tuple[str, ...], rival: tuple[str, ...]) -> set[str]:
    """Beside a rival's "never floats", the word that "do not use floats" negates is "floats"."""
    denied_there = {word for before, word in pairwise(rival) if before == NOT}
    return {
        after if word == "use" and after in denied_there else word
        for before, word, after in zip(terms, terms[1:], (*terms[2:], ""), strict=False)
        if before == NOT
    }
