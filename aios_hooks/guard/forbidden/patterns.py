"""Refusing a pattern that could not work, and running any pattern so that it cannot hang its caller."""

import marshal
import os

from aios_hooks.guard.time_limit import end_process_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MAX_LENGTH = 300
_TRIAL_SECONDS = 1.0
_TRIAL_LENGTH = 400
_SPECIAL = ".^$*+?{}[]|()"
_REGEX_MARKS = ("\\s", "\\b", "\\w", "\\d", ".*", ".+", "(?")


class UnusablePatternError(Exception):
    """The pattern is not a regular expression, or is too slow."""


def problem_with_command_pattern(pattern: str) -> str:
    """Why the pattern is refused; empty if it is sound."""
    words = pattern.split()
    if len(pattern) > _MAX_LENGTH:
        return f"it is longer than {_MAX_LENGTH} characters"
    if not "".join(words).strip("*?"):
        return "it would match every command"
    if any(word in ("|", "||", "&&", ">", ">>") or word.endswith(";") for word in words):
        return "it must be one step, with no pipe, redirect or `&&`"
    if words[0].startswith(("^", "(")) or "|" in pattern or any(mark in pattern for mark in _REGEX_MARKS):
        return "it takes the wildcards * and ?, as in `make deploy*`, and is not a regular expression"
    if words[0].startswith("-"):
        return f"it must begin with a program, or with * for any, as in `* {words[0]}`"
    return ""


def problem_with_text_pattern(pattern: str) -> str:
    """Why the regular expression is refused; empty if it is sound."""
    if len(pattern) > _MAX_LENGTH:
        return f"it is longer than {_MAX_LENGTH} characters"
    try:
        in_nothing, *_ = matches_in(pattern, ["", *_hard_texts(pattern)], _TRIAL_SECONDS)
    except UnusablePatternError as error:
        return str(error)
    return "it would match any text, even none" if in_nothing else ""


def matches_in(pattern: str, texts: list[str], seconds: float) -> list[dict[str, int]]:
    """For each text, every piece that matches and how often. `^` and `$` are the ends of a line."""
    literal = _as_literal(pattern)
    if literal:
        return [{literal: text.count(literal)} if literal in text else {} for text in texts]
    answer = _in_child(lambda: _search(pattern, texts), seconds)
    if answer is None:
        raise UnusablePatternError("it is too slow; avoid a repeat inside a repeat, as in (a+)+")
    if isinstance(answer, str):
        raise UnusablePatternError(f"it is not a regular expression ({answer})")
    found: list[dict[str, int]] = answer
    return found


def _search(pattern: str, texts: list[str]) -> list[dict[str, int]] | str:
    import re

    try:
        matcher = re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        return str(error)
    found = []
    for text in texts:
        counts: dict[str, int] = {}
        for match in matcher.finditer(text):
            counts[match[0]] = counts.get(match[0], 0) + 1
        found.append(counts)
    return found


def _in_child(work: "Callable[[], Any]", seconds: float) -> "Any":
    """The result of `work`, or None if it ran out of time.

    `re` can search for minutes without letting a signal handler run, so only ending a process is sure to stop it.
    """
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            end_process_after(seconds)
            with open(write_end, "wb") as pipe:
                pipe.write(marshal.dumps(work()))
        finally:
            os._exit(0)
    os.close(write_end)
    with open(read_end, "rb") as pipe:
        answer = pipe.read()
    is_whole = os.waitpid(child, 0)[1] == 0 and answer
    return marshal.loads(answer) if is_whole else None


def _as_literal(pattern: str) -> str:
    """The one text that a pattern such as `console\\.log` matches, which needs no import of `re`. Else empty."""
    literal, is_escaped = [], False
    for character in pattern:
        if is_escaped and character.isalnum():
            return ""
        if not is_escaped and character in _SPECIAL:
            return ""
        is_escaped = character == "\\" and not is_escaped
        if not is_escaped:
            literal.append(character)
    return "" if is_escaped else "".join(literal)


def _hard_texts(pattern: str) -> list[str]:
    """Long runs of what the pattern looks for, which almost match: that is what makes a search go back and retry."""
    words = "".join(character if character.isalnum() else " " for character in pattern).split()
    plain = "".join(character for character in pattern if character not in _SPECIAL + "\\")
    units = dict.fromkeys(["a", "A", "0", " ", "\n", "a ", "a,", *plain, *words, plain])
    starts = dict.fromkeys(["", *words[:1], plain, *_lead_ins(pattern)])
    return [f"{start}{unit * (_TRIAL_LENGTH // len(unit))}\1" for start in starts for unit in units if unit]


def _lead_ins(pattern: str) -> list[str]:
    """For each group, a guess at a text that matches what stands before it, so that a search gets that far."""
    import re

    samples = {"s": " ", "w": "a", "S": "a", "d": "0", "n": "\n", "t": "\t", "b": "", "A": ""}
    text, lead_ins = "", []
    for piece in re.findall(r"\\.|\[[^\]]+\]|\{[\d,]+\}|\(\?\w*[:)]|\|[^()]*(?=\))|.", pattern):
        if piece[0] == "(":
            lead_ins.append(text)
        elif piece == "|":
            text = ""
        elif piece[0] in "\\[":
            text += samples.get(piece[1:], piece[1:2])
        elif piece == "." or piece[0] not in _SPECIAL:
            text += piece
    return lead_ins
