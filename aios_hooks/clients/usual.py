"""The answers that most adapters give, for their `wiring.py` to take as they are."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from aios_hooks import machine

# Copilot CLI runs this on Windows in place of the command, which PowerShell cannot parse. It denies every tool call
# for which a hook fails, and it runs Claude Code's entries too.
IDLE_ON_WINDOWS = {"powershell": "exit 0"}
FAILS_ON_WINDOWS = "Its entries fail in PowerShell. If a teammate works on Windows, wire with --local instead."


def entry_command(hook: str, client: str) -> str:
    """The shell line that calls a hook. It holds no variable, since a client may paste in the value unquoted."""
    return f"[ ! -x ~/.local/share/aios/hook ] || exec ~/.local/share/aios/hook {hook} {client}"


def grouped_entry(command: str, matcher: str, timeout: int, **options: object) -> dict[str, Any]:
    """A group of one hook, with the matcher on the group."""
    hooks = [{"type": "command", "command": command, "timeout": timeout, **options}]
    if matcher:
        return {"matcher": matcher, "hooks": hooks}
    return {"hooks": hooks}


def no_pointer(root: Path, is_tracked: Callable[[str], bool]) -> str:
    return ""


def no_user_root() -> str:
    return ""


def shared_skills_folder() -> Path:
    return Path(machine.home(), ".agents/skills")


def no_fault(folder: Path) -> str:
    return ""


def fault_if_uncommitted(worktree: Path, settings: str, title: str) -> str:
    if (worktree / settings).exists():
        return ""
    return f"{title} runs no hooks here until {settings} is committed on this branch."
