"""What becomes of an exception in a hook."""

from aios_hooks.background import problems
from aios_hooks.clients.event import Reply


def after_failure(hook: str, error: Exception) -> Reply | None:
    """Log it for the next start. A start that fails tells of it there and then."""
    message, detail = problems.describe(f"The {hook} hook", error)
    kept = problems.report(message, detail)
    if hook != "session-start":
        return None
    told = problems.untold(mark=True) if kept else [message]
    return Reply(notice="AIOS: " + " ".join(told)) if told else None
