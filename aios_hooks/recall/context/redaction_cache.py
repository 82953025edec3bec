"""Reading notes for a hook without the secrets typed into them by hand, and without scanning the same text twice."""

from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.note import Note
from aios_hooks.vault.facts import parse_note
from aios_hooks.vault.vault import Vault


class CleanReader:
    def __init__(self, vault: Vault) -> None:
        self._cache = vault.cache("clean")
        self._clean = self._cache.load()  # by path, the hash of a text that held no secret

    def text(self, text: str, path: str) -> str:
        """The text of the note at `path`, redacted."""
        digest = short_hash(text, length=16)
        if not text or self._clean.get(path) == digest:
            return text
        from aios_hooks.redact.redactor import redact

        redacted = redact(text)
        if redacted == text:
            self._clean[path] = digest
            self._cache.save(self._clean)
        return redacted

    def note(self, text: str, path: str) -> Note:
        """The note at `path`, parsed and redacted."""
        if self.text(text, path) == text:
            return parse_note(text, path)
        from aios_hooks.recall.show.redacted import redacted_note

        return redacted_note(text, path)
