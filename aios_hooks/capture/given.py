"""What an agent has been given already in its session, so that nothing costs tokens twice."""

import os

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


class Given:
    """What one agent's context holds. A subagent has a context of its own."""

    def __init__(self, vault: Vault, project: Project, session_id: str, agent_id: str = "") -> None:
        self._vault = vault
        self._project = project
        self._session_id = session_id
        self._path = f"{vault.state}/sessions/given/{short_hash(session_id + agent_id, length=10)}"

    def keys(self) -> set[str]:
        """The ids of the facts and precedents given so far, and every other key that was marked."""
        return set(machine.read_log(self._path))

    def add(self, ids: list[str], occasion: str, cause: str = "") -> None:
        """Mark facts or precedents as given, and leave a receipt that says what called for them."""
        from aios_hooks.capture.receipts import add_receipt

        self.mark(ids)
        add_receipt(self._vault, self._project, self._session_id, ids, occasion, cause)

    def mark(self, keys: "list[str] | set[str]") -> None:
        """Mark something as given, with no receipt."""
        if keys:
            machine.append_log(self._path, "\n".join(keys))

    def is_owed(self) -> bool:
        """Whether the agent still lacks rules that did not fit at its start."""
        return os.path.exists(f"{self._path}.owed")

    def set_owed(self, owed: bool) -> None:
        try:
            if owed:
                machine.write_atomically(f"{self._path}.owed", b"")
            else:
                machine.remove(f"{self._path}.owed")
        except OSError:
            pass  # the start has reported a state folder that cannot be written

    def reset(self) -> None:
        """Start afresh, because the model's context has been emptied."""
        try:
            machine.remove(self._path)
        except OSError:
            pass  # the session only hears less


def passage_key(text: str) -> str:
    """A key for text that has no id. It is the same with or without a bullet or a `heading: ` before it."""
    return short_hash(text.removeprefix("- ").rpartition(": ")[2])
