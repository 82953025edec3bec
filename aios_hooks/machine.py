"""Where AIOS keeps things on this machine, outside the vault, and how it writes them."""

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def home() -> str:
    return os.environ.get("HOME") or os.path.expanduser("~")


def config_dir() -> str:
    return _xdg("XDG_CONFIG_HOME", ".config")


def state_dir() -> str:
    return _xdg("XDG_STATE_HOME", ".local/state")


def snapshots_dir() -> str:
    return f"{state_dir()}/snapshots"


def install_dir() -> str:
    """Not under XDG_DATA_HOME: the hook entries that repos share name this one place."""
    return f"{home()}/.local/share/aios"


def package_parent() -> str:
    """The folder from which `aios_hooks` is imported."""
    return os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def write_atomically(path: str, data: bytes, mode: int = 0o600, *, exact: bool = False) -> None:
    """A reader sees the old file or the new one, never a part. Missing folders are made.

    With `exact`, the umask does not narrow `mode`.
    """
    folder, name = os.path.split(path)
    temporary = f"{folder}/.{name[:100]}.{os.urandom(4).hex()}.tmp"
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    try:
        descriptor = os.open(temporary, flags, mode)
    except (FileNotFoundError, NotADirectoryError):
        _clear_way(path)
        descriptor = os.open(temporary, flags, mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            if exact:
                os.fchmod(descriptor, mode)
        if os.path.isdir(path):
            _clear_way(path)
        os.replace(temporary, path)
    except BaseException as error:
        remove(temporary)
        if isinstance(error, OSError):
            error.filename = path  # the one that the user knows
        raise


def remove_temporaries(path: str) -> None:
    """Those of `write_atomically(path)`, left by a process that died."""
    folder, name = os.path.split(path)
    prefix = f".{name[:100]}."
    for each in os.listdir(folder) if os.path.isdir(folder) else []:
        if each.startswith(prefix) and each.endswith(".tmp") and len(each) == len(prefix) + 12:
            remove(f"{folder}/{each}")


def load_state(path: str) -> "dict[str, Any]":
    """Derived state. A file that is missing or damaged reads as empty."""
    try:
        with open(path, "rb") as file:
            data = file.read()
        # marshal trusts its input, so damage is ruled out first.
        value = marshal.loads(data[8:]) if data[:8] == _checksum(data[8:]) else None
    except (OSError, EOFError, ValueError, TypeError):
        return {}
    return value if isinstance(value, dict) else {}


def save_state(path: str, value: "dict[str, Any]") -> None:
    data = marshal.dumps(value)
    write_atomically(path, _checksum(data) + data)


def open_state(path: str, flags: int) -> int:
    """A descriptor for a state file, which is made if need be."""
    try:
        return os.open(path, flags | os.O_CREAT, 0o600)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        _clear_way(path)
        return os.open(path, flags | os.O_CREAT, 0o600)


def _clear_way(path: str) -> None:
    """Make a file's folders. Among the state, which is all derived, whatever is of the wrong kind for it goes."""
    folder = os.path.dirname(path)
    if path.startswith(state_dir() + "/"):
        if os.path.isdir(path) and not os.path.islink(path):
            import shutil

            shutil.rmtree(path, ignore_errors=True)
        above = folder
        while not os.path.lexists(above):
            above = os.path.dirname(above)
        if os.path.isfile(above) and above.startswith(state_dir()):
            remove(above)
    os.makedirs(folder, exist_ok=True)


def append_log(path: str, line: str, limit: int = 1 << 20) -> None:
    """Add a line to a per-machine log, which is rotated once past `limit` bytes. A failure to log is ignored."""
    try:
        with open(open_state(path, os.O_WRONLY | os.O_APPEND), "ab") as file:
            file.write(line.encode("utf-8", "replace") + b"\n")
            if file.tell() > limit:
                os.replace(path, path + ".1")
    except OSError:
        pass


def read_log(path: str) -> list[str]:
    """The lines since its last rotation; none for a log that cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "replace").splitlines()
    except OSError:
        return []


def names_in(folder: str) -> list[str]:
    """Sorted, without hidden files; empty for a folder that is not there."""
    try:
        return sorted(name for name in os.listdir(folder) if name[0] != ".")
    except (FileNotFoundError, NotADirectoryError):
        return []


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except IsADirectoryError:
        if not path.startswith(state_dir() + "/"):
            raise
        _clear_way(path)


def _checksum(data: bytes) -> bytes:
    return (int.from_bytes(data) % 0xFFFFFFFFFFFFFFC5).to_bytes(8)


def _xdg(variable: str, default: str) -> str:
    base = os.environ.get(variable, "")
    return f"{base if base.startswith('/') else f'{home()}/{default}'}/aios"
