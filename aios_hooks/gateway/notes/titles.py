"""From a title to the path of a note."""

from aios_hooks import machine
from aios_hooks.errors import UsageError
from aios_hooks.formats.link_targets import folded
from aios_hooks.formats.text import composed, one_line
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout

# They break a file name on some system, or a wikilink.
_UNFIT_IN_NAMES = dict.fromkeys(map(ord, '/\\:*?"<>|#^[]`'), " ")
# Agents load files of these names unasked, so one would reach every session with no review.
_LOADED_UNASKED = ("agents", "agents.override", "claude", "claude.local", "gemini")


def file_title(title: str) -> str:
    """`title` as a file name."""
    name = one_line(composed(title).translate(_UNFIT_IN_NAMES)).removesuffix(".md").strip(". ")
    if not name:
        raise UsageError(f"{title!r} cannot name a note. Give a title with letters or digits.")
    return name.encode()[:200].decode(errors="ignore").rstrip(". ")


def is_loaded_unasked(title: str) -> bool:
    return folded(file_title(title)) in _LOADED_UNASKED


def note_path(transaction: Transaction, area: str, scope: str, titles: list[str]) -> str:
    """Folders and then a note, each spelled as it already is: names that differ only in case are one on macOS."""
    names = [file_title(transaction.screen(scope).admit(title)) for title in titles]
    if is_loaded_unasked(names[-1]):
        raise UsageError(f"Agents take a file named {names[-1]}.md as their instructions. Choose another title.")
    path = f"AIOS/{area}/{scope}"
    for name in [*names[:-1], f"{names[-1]}.md"]:
        wanted = folded(name)
        path += "/" + next((x for x in machine.names_in(transaction.vault.path(path)) if folded(x) == wanted), name)
    return layout.hot_note(scope) if folded(path) == folded(layout.hot_note(scope)) else path
