"""Reading the cues of a note's facts."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.cues import read_cues
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault


def cues_of(vault: Vault, note: str) -> dict[str, str]:
    """By id."""
    return read_cues(cues_text(vault, note))


def cues_text(vault: Vault, note: str) -> str:
    """A file that cannot be read holds none: facts are then matched by their words, and `doctor` names it."""
    try:
        text = vault.read(path := layout.cues_file(note))
    except AiosError:
        return ""
    return text if text and vault.is_direct(path) else ""
