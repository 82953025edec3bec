"""The facts that a model could be asked to write cues for."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.cues import read_cues
from aios_hooks.formats.fact import Fact
from aios_hooks.recall.redacted import redacted_note
from aios_hooks.vault.cues import cues_text
from aios_hooks.vault.facts import fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def without_cues(vault: Vault, place: Project) -> list[Fact]:
    """Current ones, redacted. What is never recalled needs none: a private fact, or one behind a symlink."""
    facts = []
    for note in fact_notes(vault, place):
        try:
            text = vault.read(note)
        except AiosError:
            continue
        if text and vault.is_direct(note):
            cued = read_cues(cues_text(vault, note))
            facts += [x for x in redacted_note(text, note).facts if x.status == "current" and x.id not in cued]
    return facts
