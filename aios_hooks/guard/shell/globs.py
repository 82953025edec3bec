"""Wildcards and braces. The standard library's versions import `re`."""

import os

from aios_hooks.guard.shell.call import UNKNOWN
from aios_hooks.guard.shell.syntax import Part, Word

_MAX_ENTRIES = 20_000
_MAX_ALTERNATIVES = 256


def escape(text: str) -> str:
    for character in "\\*?[":
        text = text.replace(character, "\\" + character)
    return text


def matches(pattern: str, text: str) -> bool:
    """Whether all of `text` matches. `*` crosses slashes, as it does in `case` and `find -path`."""
    at = position = 0
    retry: tuple[int, int] | None = None
    while position < len(text):
        if pattern[at : at + 1] == "*":
            at += 1
            retry = (at, position)
        elif at < len(pattern) and (after := _match_one(pattern, at, text[position])):
            at, position = after, position + 1
        elif retry:
            at, position = retry = (retry[0], retry[1] + 1)
        else:
            return False
    return not pattern[at:].strip("*")


def _match_one(pattern: str, at: int, character: str) -> int:
    """Where the pattern goes on after matching one character, or 0."""
    if pattern[at] == "\\" and at + 1 < len(pattern):
        return at + 2 if pattern[at + 1] == character else 0
    if pattern[at] == "[":
        negated = pattern[at + 1 : at + 2] in ("!", "^")
        end = pattern.find("]", at + 2 + negated)
        if end > 0:
            members = pattern[at + 1 + negated : end]
            if members.startswith("[:"):
                return end + 2  # any named class is taken to match
            ranges = [index for index in range(1, len(members) - 1) if members[index] == "-"]
            listed = any(member == character for index, member in enumerate(members) if index not in ranges)
            found = listed or any(members[index - 1] <= character <= members[index + 1] for index in ranges)
            return end + 1 if found != negated else 0
    return at + 1 if pattern[at] in ("?", character) else 0


def glob(pattern: str, cwd: str, hidden: bool = False) -> list[str]:
    """The paths that match, spelt as the pattern spells them. A search that is too wide ends in UNKNOWN."""
    found, seen = [""], 0
    for index, piece in enumerate(pattern.split("/")):
        bases = [base + "/" for base in found] if index else found
        if not any(character in piece for character in "*?["):
            literal = "\\".join(run.replace("\\", "") for run in piece.split("\\\\"))
            found = [base + literal for base in bases]
            continue
        found = []
        if piece == "**" and pattern.count("/") > index:
            # Any depth, as in zsh. That covers bash too, where it is one level unless globstar is set.
            for base in bases:
                for folder, names, _ in os.walk(os.path.join(cwd, base)):
                    names[:] = [name for name in names if name[0] != "." and name != "node_modules"]
                    found.append(os.path.normpath(base + os.path.relpath(folder, os.path.join(cwd, base))))
                    if len(found) > _MAX_ENTRIES // 20:
                        return [base + UNKNOWN + "/" + pattern.rpartition("/")[2]]
            continue
        for base in bases:
            try:
                names = sorted(os.listdir(os.path.join(cwd, base)))
            except OSError:
                continue
            seen += len(names) + 10
            if seen > _MAX_ENTRIES:
                return [pattern.partition("*")[0].partition("?")[0].partition("[")[0] + UNKNOWN]
            dots = hidden or piece.startswith(".")
            found += [base + name for name in names if (dots or name[0] != ".") and matches(piece, name)]
    return [path for path in found if os.path.lexists(os.path.join(cwd, path))]


def expand_braces(word: Word) -> list[Word]:
    """`a{b,c}` as two words. Too many alternatives become one word that is not known."""
    atoms: list[Part | str] = []
    for part in word:
        atoms += part.text if part.kind == "text" and not part.quoted else [part]
    done: list[Word] = []
    pending = [atoms]
    while pending:
        atoms = pending.pop()
        if group := _first_group(atoms):
            start, end, choices = group
            pending += [atoms[:start] + choice + atoms[end + 1 :] for choice in reversed(choices)]
        else:
            done.append(_joined(atoms))
        if len(done) + len(pending) > _MAX_ALTERNATIVES or len(atoms) > 4096:
            start = next((index for index, atom in enumerate(atoms) if atom == "{"), 0)
            return [_joined([*atoms[:start], UNKNOWN, *(part for part in word if part.kind != "text")])]
    return done


def _first_group(atoms: list[Part | str]) -> tuple[int, int, list[list[Part | str]]] | None:
    groups: list[tuple[int, int, list[list[Part | str]]]] = []
    open_cuts: list[list[int]] = []
    for index, atom in enumerate(atoms):
        if atom == "{":
            open_cuts.append([index])
        elif atom == "," and open_cuts:
            open_cuts[-1].append(index)
        elif atom == "}" and open_cuts:
            cuts = [*open_cuts.pop(), index]
            choices = [atoms[cuts[n] + 1 : cuts[n + 1]] for n in range(len(cuts) - 1)]
            if len(choices) > 1 or (choices := _sequence(choices[0])):
                groups.append((cuts[0], index, choices))
    return min(groups, key=lambda group: group[0], default=None)


def _sequence(atoms: list[Part | str]) -> list[list[Part | str]]:
    first, _, last = "".join(atom if isinstance(atom, str) else UNKNOWN for atom in atoms[:20]).partition("..")
    if not (first.isdecimal() and last.isdecimal()):
        return []
    low, high = int(first), int(last)
    if abs(high - low) >= _MAX_ALTERNATIVES:
        return [[UNKNOWN]]
    step = 1 if low <= high else -1
    width = len(first) if first.startswith("0") else 0
    return [[str(number).zfill(width)] for number in range(low, high + step, step)]


def _joined(atoms: list[Part | str]) -> Word:
    word: Word = []
    for atom in atoms:
        if not isinstance(atom, str):
            word.append(atom)
        elif word and word[-1].kind == "text" and not word[-1].quoted:
            word[-1].text += atom
        else:
            word.append(Part("text", atom))
    return word
