"""The arguments of `find`: where it looks, what it runs, and which paths it would pick."""

import os

from aios_hooks.guard.shell.call import UNKNOWN

_RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
_ACTIONS = (*_RUNNERS, "-delete", "-print", "-print0", "-printf")
_BARE = (*_ACTIONS[:-1], "-prune", "-empty", "-depth", "-xdev", "-mount", "-true", "-false", "-ls", "-quit", "-follow")
_OPERATORS = ("(", ")", "!", "-not", "-o", "-or", "-a", "-and")
_MAX_ENTRIES = 30_000


class Find:
    def __init__(self, args: list[str]) -> None:
        rest = list(args)
        while rest and rest[0] in ("-H", "-L", "-P", "-E", "-x"):
            del rest[0]
        count = next((index for index, arg in enumerate(rest) if arg.startswith("-") or arg in ("(", "!")), len(rest))
        self.roots = rest[:count] or ["."]
        self.commands: list[list[str]] = []  # `-delete` is here as `rm -d {}`
        self.terms: list[tuple[str, str]] = []
        tokens = iter(rest[count:])
        for token in tokens:
            takes_value = token not in _BARE + _OPERATORS and token not in ("-executable", "-readable", "-writable")
            self.terms.append((token, next(tokens, "") if takes_value else ""))
            if token == "-delete":
                self.commands.append(["rm", "-d", "--", "{}"])
            elif token in _RUNNERS:
                self.commands.append([])
                for arg in tokens:
                    if arg == ";" or (arg == "+" and self.commands[-1][-1:] == ["{}"]):
                        break
                    self.commands[-1].append(arg)

    def outline(self) -> list[str]:
        """The shape of the paths picked, with no look at the disk."""
        tests = [test for test, _ in self.terms]
        names = [value for test, value in self.terms if test in ("-name", "-iname")]
        if "!" in tests or "-not" in tests or len(names) != tests.count("-o") + tests.count("-or") + 1:
            names = [UNKNOWN]
        return [f"{root.rstrip('/')}/{UNKNOWN}/{name}" for root in self.roots for name in names]

    def search(self, cwd: str) -> list[str] | None:
        """The paths that may be acted on, or None when there are too many to look at."""
        limits = {test: int(value) for test, value in self.terms if test.endswith("depth") and value.isdecimal()}
        picked: list[str] = []
        pending = [(root, 0) for root in self.roots]
        for _ in range(_MAX_ENTRIES):
            if not pending:
                return picked
            path, depth = pending.pop()
            full = os.path.join(cwd, path)
            trial = _Trial(self.terms, path, full)
            if depth >= limits.get("-mindepth", 0) and trial.picks():
                picked.append(path)
            if not trial.pruned and depth < limits.get("-maxdepth", 1000) and not (depth and os.path.islink(full)):
                pending += [(os.path.join(path, name), depth + 1) for name in _names_in(full)]
        return None


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


# A test that is not worked out, such as -mtime, is MAYBE. "And" is then `min`, and "or" is `max`.
_NO, _MAYBE, _YES = 0, 1, 2


class _Trial:
    """The expression, tried on one path. `reach` says whether evaluation gets as far as a term."""

    def __init__(self, terms: list[tuple[str, str]], path: str, full: str) -> None:
        self.terms, self.path, self.full = terms, path, full
        self.at = 0
        self.acted = self.pruned = False

    def picks(self) -> bool:
        result = self._either(_YES)
        return self.acted if any(test in _ACTIONS for test, _ in self.terms) else result != _NO

    def _next(self) -> str:
        return self.terms[self.at][0] if self.at < len(self.terms) else ")"

    def _either(self, reach: int) -> int:
        result = _NO
        while True:
            both = _YES
            while self._next() not in ("-o", "-or", ")"):
                both = min(both, self._term(min(reach, both, _YES - result)))
            result = max(result, both)
            if self._next() == ")":
                return result
            self.at += 1

    def _term(self, reach: int) -> int:
        if self.at >= len(self.terms):
            return _MAYBE
        test, value = self.terms[self.at]
        self.at += 1
        if test in ("!", "-not"):
            return _YES - self._term(reach)
        if test == "(":
            result = self._either(reach)
            self.at += 1
            return result
        if test in _ACTIONS:
            self.acted |= reach != _NO
            return _MAYBE if test in _RUNNERS else _YES
        if test == "-prune":
            self.pruned |= reach == _YES
        if test in ("-prune", "-a", "-and", "-maxdepth", "-mindepth", "-depth", "-true"):
            return _YES
        return _MAYBE if reach == _NO or UNKNOWN in value else self._test(test, value)

    def _test(self, test: str, value: str) -> int:
        from aios_hooks.guard.shell.globs import matches

        if test in ("-name", "-iname", "-path", "-ipath", "-wholename"):
            subject = os.path.basename(self.path) if test in ("-name", "-iname") else self.path
            return _YES * (matches(value.lower(), subject.lower()) if test[1] == "i" else matches(value, subject))
        is_link = os.path.islink(self.full)
        if test == "-type" and value in ("f", "d", "l"):
            return _YES * (value == ("l" if is_link else "d" if os.path.isdir(self.full) else "f"))
        if (test, value) in (("-empty", ""), ("-size", "0")):
            is_file = os.path.isfile(self.full)
            return _YES * (not os.path.getsize(self.full) if is_file else not _names_in(self.full))
        return _MAYBE
