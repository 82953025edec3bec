"""Failures in the background: logged at once, and told to the user at the next session start."""

import os
import time

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import believed_seconds, instant
from aios_hooks.formats.hashing import short_hash

_QUIET_SECONDS = 24 * 3600
_INSTALL_AGAIN = "AIOS cannot load its libraries, as after an upgrade of Python. Install AIOS again; the vault is safe."


def log_path() -> str:
    return f"{machine.state_dir()}/hooks.log"


def report(message: str, detail: str = "") -> bool:
    """Keep `message`, which must hold no secret, for the next start. False when it could not be kept."""
    machine.append_log(log_path(), f"{instant()} {message}\n{detail}".rstrip())
    path = f"{machine.state_dir()}/problems/{short_hash(message)}"
    try:
        told = os.stat(f"{path}.told").st_mtime if os.path.exists(f"{path}.told") else 0
        if time.time() - believed_seconds(told) > _QUIET_SECONDS:
            machine.write_atomically(path, message.encode("utf-8", "replace"))
    except OSError:
        return False
    return True


def untold(*, mark: bool = False) -> list[str]:
    """What the user has not heard yet. Once marked as told, the same failure stays quiet for a day."""
    folder = f"{machine.state_dir()}/problems"
    messages = []
    for name in machine.names_in(folder):
        if not name.endswith(".told"):
            try:
                with open(f"{folder}/{name}", "rb") as file:
                    messages.append(file.read(2000).decode("utf-8", "replace"))
                if mark:
                    os.utime(f"{folder}/{name}")
                    os.replace(f"{folder}/{name}", f"{folder}/{name}.told")
            except OSError:
                continue  # another session is telling it
    return messages


def describe(what: str, error: Exception) -> tuple[str, str]:
    """A message for the user, the same each time so that it is told once, and the detail for the log."""
    from aios_hooks.redact.redactor import redact

    if isinstance(error, AiosError):
        return redact(str(error)), ""
    import traceback

    detail = redact("".join(traceback.format_exception(error)))
    if isinstance(error, ImportError):
        return _INSTALL_AGAIN, detail
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return f"{what} failed ({cause}). See {log_path()}.", detail
