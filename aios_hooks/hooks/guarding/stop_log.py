"""The per-machine log of the guard's stops: one line of JSON each, with secrets removed."""

from aios_hooks import machine
from aios_hooks.clients.event import Event
from aios_hooks.formats import fastjson
from aios_hooks.formats.clock import instant
from aios_hooks.guard.verdict import Verdict
from aios_hooks.redact.redactor import redact

_MAX_READ = 20_000
_MAX_KEPT = 1000


def log_path() -> str:
    return f"{machine.state_dir()}/guard.log"


def log_stop(verdict: Verdict, event: Event | None, cwd: str) -> None:
    """Also redacts the verdict's reason, which may quote a commit subject that the model has not seen."""
    verdict.reason = redact(verdict.reason)
    if event and event.is_repeat:
        return
    call = (event.command or " ".join(event.paths) or event.tool_name) if event else ""
    line = {
        "time": instant(),
        "cwd": cwd,
        "tool": event.tool if event else "",
        # Redacted whole before it is cut, so that no secret is split.
        "call": redact(call)[:_MAX_KEPT] if len(call) <= _MAX_READ else f"({len(call)} characters)",
        "verdict": verdict.decision,
        "rule": verdict.rule,
        "reason": verdict.reason,
    }
    machine.append_log(log_path(), fastjson.dumps(line))
