"""missing-symbol: a line names a function, type or constant that the repo once defined.

Searching all history for a word is too slow. So a symbol is looked for where it should have been: in the last commit,
at the base, in the commit that wrote its line, and in the last few dozen commits.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from aios_hooks.drift.history import History
from aios_hooks.drift.mentions import SymbolMention
from aios_hooks.drift.page import Page
from aios_hooks.formats.finding import Finding

# A changelog goes on naming what the code has dropped.
_NOT_PROSE = tuple(f":(exclude)*.{ending}" for ending in ("md", "mdc", "mdx", "rst", "txt", "cursorrules"))
_MAX_FILES = 10
_MAX_NARROWED = 200
_RECENT_COMMITS = 50


class SymbolRule:
    def __init__(self, history: History, mentions: list[SymbolMention]) -> None:
        self._history = history
        self._symbols = sorted({mention.symbol for mention in mentions})
        self._in_code = self._symbols_in_code()
        self._absent = [symbol for symbol in self._symbols if symbol not in self._in_code]

    def finding(self, page: Page, mention: SymbolMention) -> Finding | None:
        home = self._named_file(page, mention)
        if self._is_alive(mention.symbol, home):
            return None
        definition = self._last_definition(page, mention, home)
        if not definition:
            return None
        path, last_alive = definition
        if page.may_mean_absence(mention.line, last_alive):
            return None
        if not home and self._files_with(mention.symbol):
            return None
        base = self._history.base
        if base and not self._is_defined(base, path, mention.symbol) and page.said(mention.symbol, base):
            return None  # it was broken before this change
        new_homes = [file for file in self._files_with(mention.symbol) if self._is_defined("", file, mention.symbol)]
        fate = f"moved from {path} to {new_homes[0]}" if len(new_homes) == 1 else f"is no longer in {path}"
        return page.finding("missing-symbol", mention.line, f"{mention.symbol} {fate}.")

    def could_have_died(self, page: Page, mention: SymbolMention) -> bool:
        """Whether more history might make a finding of it."""
        return not self._is_alive(mention.symbol, self._named_file(page, mention))

    def _named_file(self, page: Page, mention: SymbolMention) -> str:
        """The one living file that the line puts the symbol in, if there is one."""
        if not mention.path:
            return ""
        alive = self._history.alive
        files = [path for path in page.readings_of(mention.path) if path in alive][:1] or alive.ending_in(mention.path)
        return files[0] if len(files) == 1 and alive.first_file(files[0]) == files[0] else ""

    def _is_alive(self, symbol: str, home: str) -> bool:
        if not home:
            return symbol in self._in_code
        return bool(re.search(rf"\b{re.escape(symbol)}\b", self._history.text_now(home), re.ASCII))

    def _last_definition(self, page: Page, mention: SymbolMention, home: str) -> tuple[str, str] | None:
        """The file that defined the symbol, and a commit at which it did."""
        for commit in self._commits_to_look_in(page, mention, home):
            for path in [home] if home else self._files_that_lost(mention.symbol, commit):
                if self._is_defined(commit, path, mention.symbol):
                    return path, commit
        return None

    def _commits_to_look_in(self, page: Page, mention: SymbolMention, home: str) -> Iterator[str]:
        yield from filter(None, ("HEAD", self._history.base))
        last_change = ("log", "-1", "--first-parent", "--no-textconv", "--format=%H", "-S", mention.symbol)
        removal = None
        if home:
            removal = self._history.git.ask(*last_change, "--", home)
        elif mention.symbol in self._lately_changed:
            removal = self._ask_of_code(*last_change, self._history.last(_RECENT_COMMITS))
        yield f"{removal.strip()}^" if removal else page.commit_that_wrote(mention.line)

    @cached_property
    def _lately_changed(self) -> str:
        """The recent changes that concern a symbol which the code now lacks."""
        absent = "|".join(self._absent)
        options = ("--first-parent", "--patch", "--unified=0", "--no-textconv", "--no-ext-diff", "--format=")
        return self._ask_of_code("log", *options, "-G", absent, self._history.last(_RECENT_COMMITS))

    def _files_that_lost(self, symbol: str, commit: str) -> list[str]:
        diff = ("diff", "-z", "--name-only", "--no-renames", "--no-textconv", commit)
        return self._files_for(symbol, (*diff, "-S", symbol), (*diff, "--pickaxe-regex", "-S", "|".join(self._absent)))

    def _is_defined(self, commit: str, path: str, symbol: str) -> bool:
        """Whether the file defines the symbol at that commit, or in the checkout if `commit` is empty."""
        git = self._history.git
        document = git.at(commit, path) if commit else git.on_disk(path)
        return bool(document and document.definitions(symbol))

    def _files_with(self, symbol: str) -> list[str]:
        grep = ("grep", "-I", "-l", "-z", "--untracked", "-wF")
        return self._files_for(symbol, (*grep, f"-e{symbol}"), (*grep, *(f"-e{each}" for each in self._absent)))

    def _files_for(self, symbol: str, for_one: tuple[str, ...], for_all: tuple[str, ...]) -> list[str]:
        """The files that a git command lists for one symbol.

        A pass over the whole tree is slow. So one is made for all the absent symbols, and only its files are reread.
        """
        if symbol in self._absent and len(self._absent) > 1:
            narrowed = self._ask_of_code(*for_all).split("\0")[:-1]
            if not narrowed:
                return []
            if len(narrowed) <= _MAX_NARROWED:
                return self._history.git.paths(*for_one, "--", *narrowed)[:_MAX_FILES]
        return self._ask_of_code(*for_one).split("\0")[:-1][:_MAX_FILES]

    def _symbols_in_code(self) -> set[str]:
        """The symbols that the code holds, found in one pass.

        This only saves time: a git built without Perl's patterns finds none, and is then asked about each.
        """
        if not self._symbols:
            return set()
        options = ("-I", "-h", "-o", "--no-line-number", "--no-color", "--perl-regexp")
        pattern = rf"\b(?:{'|'.join(self._symbols)})\b"
        return set(self._ask_of_code("grep", *options, "-e", pattern).split())

    def _ask_of_code(self, *args: str) -> str:
        return self._history.git.ask("--no-literal-pathspecs", *args, "--", *_NOT_PROSE) or ""
