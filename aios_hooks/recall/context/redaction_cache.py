"""Reading notes for a hook without the secrets typed into them by hand, and without scanning the same text twice."""

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.note import Note
from aios_hooks.vault.facts import parse_note
from aios_hooks.vault.vault import Vault


class CleanReader:
    def __init__(self, vault: Vault) -> None:
        self._file = f"{vault.state}/clean"
        self._clean = machine.load_state(self._file)  # by path, the hash of a text that held no secret

    def text(self, text: str, path: str) -> str:
        if not text or self._clean.get(path) == (mark := short_hash(text, length=16)):
            return text
        from aios_hooks.redact.redactor import redact

        if (redacted := redact(text)) == text:
            self._clean[path] = mark
            machine.save_cache(self._file, self._clean)
        return redacted

    def note(self, text: str, path: str) -> Note:
        if self.text(text, path) == text:
            return parse_note(text, path)
        from aios_hooks.recall.show.redacted import redacted_note

        return redacted_note(text, path)
