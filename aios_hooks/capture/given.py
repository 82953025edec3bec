"""What an agent session has been given already, so that nothing costs tokens twice."""

from aios_hooks import machine
from aios_hooks.capture.session import session_key
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.vault import Vault


def already_given(vault: Vault, session_id: str) -> set[str]:
    """Fact ids, and any other keys that hooks have marked."""
    return set(machine.read_log(_path(vault, session_id)))


def mark_given(vault: Vault, session_id: str, keys: "list[str] | set[str]") -> None:
    if keys:
        machine.append_log(_path(vault, session_id), "\n".join(keys))


def passage_key(text: str) -> str:
    """For text that has no id. It is the same with or without a bullet or a `heading: ` before it."""
    return short_hash(text.removeprefix("- ").rpartition(": ")[2])


def reset_given(vault: Vault, session_id: str) -> None:
    """For when the model's context has been emptied."""
    try:
        machine.remove(_path(vault, session_id))
    except OSError:
        pass  # the session only hears less


def _path(vault: Vault, session_id: str) -> str:
    return f"{vault.state}/sessions/given/{session_key(session_id)}"
