"""The facts that a model could be asked to write cues for."""

from aios_hooks.formats.fact import Fact
from aios_hooks.recall.show.redacted import redacted_note
from aios_hooks.vault.cues import cues_of
from aios_hooks.vault.fact_texts import read_fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def without_cues(vault: Vault, place: Project) -> list[Fact]:
    """Current ones, redacted. What is never recalled needs none: a private fact, or one behind a symlink."""
    facts = []
    for note, text in read_fact_notes(vault, place).items():
        cued = cues_of(vault, note)
        facts += [x for x in redacted_note(text, note).facts if x.is_current and x.id not in cued]
    return facts
