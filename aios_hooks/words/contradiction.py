"""Whether two statements plainly contradict each other, with no model. In doubt they do not."""

import re
from dataclasses import dataclass
from functools import lru_cache

from aios_hooks.words.sentences import sentences
from aios_hooks.words.wording import NOT, QUALIFIER, wording

# A project picks one of each.
_RIVALS = (
    {"npm", "pnpm", "yarn", "bun"},
    {"pip", "uv", "poetry", "pdm", "pipenv", "conda"},
    {"jest", "vitest", "mocha"},
    {"pytest", "unittest"},
    {"mypy", "pyright"},
    {"maven", "gradle"},
    {"docker", "podman"},
    {"tabs", "spaces"},
)
_THING = r"(?:only |the |\d+ |two |four )?[`*]*(\w[\w.+-]*\w)"
_CHOSEN = re.compile(rf"\b(?:uses?|using|prefer|run|install with|indent with|package manager(?: is|[*:]+)) {_THING}")
_REFUSED = re.compile(rf"\b(?:(?:never|not|n['’]t|avoid)(?: ever)? (?:use|run|using)|instead of|rather than) {_THING}")
_ALSO_REFUSED = re.compile(rf"(?:[,(] ?|\band )(?:not|never) {_THING}[`*]*(?:[.,;)]|$| or\b)")
# With these, a statement may hold for only a part of the project.
_NARROWED = re.compile(r"\b(?:in|inside|under|within|on) (?!this (?:repo|project))|\bfor the (?!whole)|\w/|\bor\b")
_EMPHASIS = {"alway", "must"}
_sentences = lru_cache(maxsize=16_384)(sentences)  # every fact is compared with every statement


@dataclass(frozen=True)
class _Choices:
    chosen: frozenset[str]
    refused: frozenset[str]


def contradicts(one: str, other: str) -> bool:
    pairs = ((first, second) for first in _sentences(one) for second in _sentences(other))
    return any(_differ_in_one_claim(*pair) or _choose_differently(*pair) for pair in pairs)


def _differ_in_one_claim(one: str, other: str) -> bool:
    """The same words, but for a negation or a number."""
    first, second = _claims(one), _claims(other)
    if first == second or len(first) < 2:
        return False
    if [term for term in first if term != NOT] == [term for term in second if term != NOT]:
        return first.count(NOT) % 2 != second.count(NOT) % 2
    if len(first) != len(second) or len(first) < 3 or NOT in first:
        return False
    differing = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and all(re.fullmatch(r"\d[\d.,]*", term) for term in differing[0])


@lru_cache(maxsize=16_384)
def _claims(sentence: str) -> list[str]:
    return [term for term in wording(sentence.replace("**", "")).terms if term not in _EMPHASIS]


def _choose_differently(one: str, other: str) -> bool:
    first, second = _choices(one), _choices(other)
    if first.chosen & second.refused or second.chosen & first.refused:
        return True
    for rivals in _RIVALS:
        if first.chosen & rivals and second.chosen & rivals and not first.chosen & second.chosen & rivals:
            return True
    return False


@lru_cache(maxsize=16_384)
def _choices(sentence: str) -> _Choices:
    """The tools that a sentence tells its reader to use, and not to use, without reservation."""
    text = sentence.lower()
    tools = set().union(*_RIVALS)
    refused = tools.intersection(_REFUSED.findall(text) + _ALSO_REFUSED.findall(text))
    rest = _ALSO_REFUSED.sub(" ", _REFUSED.sub(" ", text))
    is_about_one_command = refused and re.search(r"(?:use|run|using) `\w+ [^`]+`", text)
    if QUALIFIER.search(rest.replace("only", "")) or _NARROWED.search(rest) or is_about_one_command:
        return _Choices(frozenset(), frozenset())
    return _Choices(frozenset(tools.intersection(_CHOSEN.findall(rest))), frozenset(refused))
