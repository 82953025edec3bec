"""The file being checked, and what its own past says of a line."""

import os
import re
from functools import cached_property

from aios_hooks.drift.history import History
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import lines_of
from aios_hooks.instructions.files import NAMES, folder_governed_by, read_in_checkout

# A line with such words may name, on purpose, what is not there: the past, an example, or another project.
_MAY_MEAN_ABSENCE = re.compile(
    r"\b(?:removed|deleted|dropped|gone|no longer|no more|formerly|former|used to|previously|renamed|replace[ds]|moved"
    r"|migrated|legacy|old|obsolete|deprecated|was|were|there is no|instead of|rather than|(?:re-?)?(?:create|add)"
    r"|reintroduce|bring back|if (?:it )?(?:exists|present)|optional|e\.g|examples?(?![/.]\w)|such as|like|say|upstream"
    r"|(?:their|other|another|sibling|separate|users?'?s?'?) (?:own )?(?:repo|project))\b",
    re.IGNORECASE,
)
_CODE_SPAN = re.compile(r"`[^`]*`")


class Page:
    def __init__(self, history: History, path: str) -> None:
        self._history = history
        self.path = path
        self.text = read_in_checkout(history.checkout, path)
        self.lines = [line.strip() for line in lines_of(self.text)]

    def finding(self, rule: str, line: int, message: str) -> Finding:
        return Finding(rule, self.path, line, message)

    def readings_of(self, written: str) -> list[str]:
        """The paths from the checkout's root that a written path may mean, the likeliest first."""
        folders = [""] if written.startswith("/") else [folder_governed_by(self.path), os.path.dirname(self.path), ""]
        paths = (os.path.normpath(os.path.join(folder, written.lstrip("/"))) for folder in folders)
        return [path for path in dict.fromkeys(paths) if path.split("/")[0] not in ("..", ".", ".git")]

    def prose_of(self, line: int) -> str:
        return _CODE_SPAN.sub(" ", self.lines[line - 1])

    def may_mean_absence(self, line: int, last_alive: str) -> bool:
        """Whether the line may know that a thing is gone. It cannot, if it stood as it is while the thing was there."""
        context = f"{self._heading_above(line)} {self.prose_of(line)}"
        return bool(_MAY_MEAN_ABSENCE.search(context)) and not self.ever_said(self.lines[line - 1], last_alive)

    def said(self, words: str, commit: str) -> bool:
        """Whether the file held these words at that commit."""
        return any(words in self._history.text_at(commit, path) for path in self._names)

    def ever_said(self, words: str, commit: str) -> bool:
        """Whether the file held these words at that commit or at an earlier one."""
        if self.said(words, commit):
            return True
        return bool(self._history.git.ask("log", "-1", "--format=%H", "-S", words, commit, "--", *self._names))

    def commit_that_wrote(self, line: int) -> str:
        return self._blame.get(line, "HEAD")

    def _heading_above(self, line: int) -> str:
        return next((text for text in reversed(self.lines[: line - 1]) if re.match(r"#{2,6} ", text)), "")

    @property
    def _names(self) -> list[str]:
        """Its own path, and those that it may have had before a team changed its client."""
        folder = os.path.dirname(self.path)
        return list(dict.fromkeys([self.path, *(os.path.join(folder, name) for name in NAMES)]))

    @cached_property
    def _blame(self) -> dict[int, str]:
        output = self._history.git.ask("blame", "--porcelain", "-w", "--", self.path) or ""
        headers = re.findall(r"^([0-9a-f]{40,64}) \d+ (\d+)", output, re.MULTILINE)
        return {int(line): commit for commit, line in headers if commit.strip("0")}
