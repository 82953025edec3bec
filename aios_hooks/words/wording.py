"""A statement reduced to the words that carry its meaning, so that two can be compared with no model.

It knows a little English. Words that it does not know all count, so other languages compare more strictly.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from aios_hooks.formats.text import composed
from aios_hooks.words.stems import stem
from aios_hooks.words.synonyms import SYNONYMS

NOT = "¬"
_NEGATORS = """not no never none neither nor without avoid nicht kein keine nie niemals pas jamais nunca não non не
不 没 沒 无 無 别 勿"""
_FILLERS = """a an the is are be am do does it its that we our you your i my of and to for in on at has have will
please also just ever there"""
_DIGITS = {
    word: str(value)
    for value, word in (
        *enumerate(("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")),
        (12, "twelve"), (15, "fifteen"), (20, "twenty"), (30, "thirty"), (40, "forty"), (50, "fifty"), (60, "sixty"),
    )
}  # fmt: skip
_NUMBERS = """hundred thousand million once twice thrice first second third half double"""
_NEGATOR_SET, _FILLER_SET, _NUMBER_SET = (frozenset(x.split()) for x in (_NEGATORS, _FILLERS, _NUMBERS))
_SPELLED_OUT = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"^no(?:pe)?[,.!] ", ""),  # an answer, which negates nothing that follows
        (r"\bcan(?:['’]t|not)\b", "can not"),
        (r"\bwon['’]t\b", "not"),
        (r"n['’]t\b|(?<=\bdo)nt\b|\b(?:instead of|rather than|no longer)\b", " not"),
        (r"\bnot always\b", "sometimes"),
        (r"(?<=\w)['’](?:s|re|ve|m|ll)\b", ""),
    )
]
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"`[^`]+`|[{_CJK}]|[^\s`{_CJK}]+")
_PLAIN = re.compile(r"[^\W\d_]+")
_PART_END = re.compile(r"(?<=[.;!])\s+|(?<=[。；])|,?\s+(?=because\b)")
# Such a word narrows what stands beside it, so the words around it cannot be left out.
QUALIFIER = re.compile(
    r"\b(?:if|unless|except|only|but|until|when|while|however|though|although|yet|today|now|sometimes|maybe|kidding"
    r"|this (?:time|once))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Wording:
    terms: tuple[str, ...]
    orders: frozenset[tuple[str, ...]]  # the ways to say the same with these terms
    stems: frozenset[str]
    marks: frozenset[str]  # its numbers, names and identifiers, and NOT

    def same_as(self, other: "Wording") -> bool:
        return bool(self.terms) and not self.orders.isdisjoint(other.orders)

    def overlap(self, other: "Wording") -> float:
        """From 0 to 1: the share of all their words that both have."""
        return 2 * len(self.stems & other.stems) / (len(self.stems) + len(other.stems) or 1)

    def marked_like(self, other: "Wording") -> bool:
        """Whether they agree in every number, negation, name and identifier."""
        return self.marks <= {*other.terms} and other.marks <= {*self.terms}


@lru_cache(maxsize=16_384)
def wording(text: str) -> Wording:
    terms, marks = _read(text)
    orders = {_order(terms)}
    if text.count(", ") == 1:  # "On Fridays, never deploy" is "Never deploy on Fridays"
        opening, rest = (_read(part)[0] for part in text.split(", "))
        orders.add(_order(rest + opening))
    return Wording(tuple(terms), frozenset(orders), frozenset(x if x in marks else stem(x) for x in terms), marks)


def elaborates(longer: str, shorter: str) -> bool:
    """Whether `longer` is `shorter` and then more, such as its reason, that neither narrows nor changes it."""
    short = wording(shorter)
    return wording(longer).marked_like(short) and any(
        wording(longer[: end.start()]).same_as(short) and not QUALIFIER.search(longer, end.end())
        for end in _PART_END.finditer(longer)
        if wording(longer[end.end() :]).terms
    )


def _read(text: str) -> tuple[list[str], frozenset[str]]:
    text = composed(text)
    for pattern, plain in _SPELLED_OUT:
        text = pattern.sub(plain, text)
    terms, marks, opens = [], set(), True
    for token in _TOKEN.findall(text):
        word = token.strip("`") if token[0] == "`" else token.lstrip("\"'“‘([").rstrip("\"'”’)].,;:!，。；、！")
        term = word.casefold()
        named = word != word.lower() and word != "I" and not (opens and word[1:] == word[1:].lower())
        opens = token[-1] in ".!?:;"
        if term in _NEGATOR_SET and token[0] != "`":
            term = NOT
        elif term in _DIGITS and token[0] != "`":
            word = term = _DIGITS[term]
        if word in ("", "-", "—", "–"):
            continue
        if term == NOT or named or token[0] == "`" or term in _NUMBER_SET or not _PLAIN.fullmatch(word):
            marks.add(term)
            terms.append(term)
        elif term not in _FILLER_SET:
            singular = _singular(term)
            terms.append(SYNONYMS.get(singular, [singular])[0])
    return terms, frozenset(marks)


def _order(terms: list[str]) -> tuple[str, ...]:
    """The terms with an adverb moved to the end. Others keep their order: "A calls B" is not "B calls A"."""
    free = {x for x in terms if x == "alway" or (x.endswith("ly") and len(x) > 6 and x.isalpha())}
    if len(free) > 1:  # which goes with what then matters
        return tuple(terms)
    return (*(x for x in terms if x not in free), *free)


def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "us", "is")) or word == "https":
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "xes", "tches")) else word.removesuffix("s")
