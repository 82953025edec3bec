"""The rows of layers.tsv and repo-layers.tsv."""

import os

from aios_hooks.errors import AiosError
from aios_hooks.formats.table import read_rows
from aios_hooks.formats.text import composed, lines_of
from aios_hooks.vault import layout


class Scope:
    __slots__ = ("allow_from", "label", "line", "name", "tokens")

    def __init__(self, line: int, name: str, label: str, tokens: str, allow_from: str) -> None:
        self.line, self.name, self.label, self.tokens = line, composed(name).lower(), label or name, tokens
        self.allow_from = tuple(composed(allow_from).lower().replace(",", " ").replace("|", " ").split())


class WiredRepo:
    __slots__ = ("line", "name", "origin", "path", "scope")

    def __init__(self, line: int, path: str, scope: str, name: str, origin: str) -> None:
        self.line, self.scope, self.name, self.origin = line, composed(scope).lower(), composed(name).lower(), origin
        self.path = os.path.normpath(os.path.expanduser(path))


def read_scopes(text: str, name: str) -> list[Scope]:
    rows = read_rows(text, name, ("scope", "label", "tokens", "allow-from"), 1)
    scopes = [Scope(line, *cells) for line, cells in rows]
    for scope in scopes:
        _require_names(name, scope.line, scope.name)
    return scopes


def require_sound_walls(scopes: list[Scope], text: str, name: str) -> None:
    """Tokens that slipped into another cell would leave their scope with no wall, and nobody would know."""
    lines, names = lines_of(text), {scope.name for scope in scopes}
    for scope in scopes:
        if doubt := _doubt_about(scope, lines[scope.line - 1].strip(), names):
            raise AiosError(
                f"{name}, line {scope.line}: {doubt}. Write scope, label, walled words and allow-from, with one tab "
                "between them and - for an empty one."
            )


def read_repos(text: str, name: str) -> list[WiredRepo]:
    rows = read_rows(text, name, ("path", "scope", "project", "origin"), 3)
    repos = [WiredRepo(line, *cells) for line, cells in rows]
    for repo in repos:
        _require_names(name, repo.line, repo.scope, repo.name)
    return repos


def _doubt_about(scope: Scope, row: str, names: set[str]) -> str:
    if not names.issuperset(scope.allow_from):
        return "allow-from names something that is not a scope"
    if "\\" in scope.label or "|" in scope.label.replace(" | ", ""):
        return "the label looks like walled words"
    if scope.tokens:
        quoted = scope.tokens[0] in "'‘“„`" and scope.tokens[-1] in "'’”“`"
        return "the walled words stand in quotes, so they would match nothing" if quoted else ""
    if row.endswith("-") or scope.label.lower() == scope.name:
        return ""
    if "\t" not in row or "  " in scope.label:
        return "the second cell could be a label or walled words"
    return ""


def _require_names(file: str, line: int, *names: str) -> None:
    for name in names:
        if not layout.is_name(name):
            raise AiosError(f"{file}, line {line}: {name[:80]!r} is not a name. Separate cells by tabs.")
