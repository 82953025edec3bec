"""Corrections to sources. A source never changes, so whatever shows one must show these beside it."""

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.link_targets import wikilink_targets
from aios_hooks.formats.text import comparable
from aios_hooks.vault import layout
from aios_hooks.vault.facts import parse_note
from aios_hooks.vault.vault import Vault


def corrections_of(vault: Vault, path: str) -> list[Fact]:
    """The current facts in the scope's corrections.md that link to the source at `path`. Empty for any other note."""
    area, scope = layout.area_and_scope(path)
    if area != "Sources":
        return []
    note = layout.scope_note(scope, "corrections")
    return [x for x in parse_note(vault.read(note), note).facts if x.is_current and links_to(x.text, path)]


def links_to(text: str, path: str) -> bool:
    """By its whole path or, as Obsidian allows, by its last parts."""
    whole = "/" + comparable(path).removesuffix(".md")
    return any(whole.endswith("/" + comparable(target).removesuffix(".md")) for target in wikilink_targets(text))
