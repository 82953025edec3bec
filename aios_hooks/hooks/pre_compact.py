"""PreCompact: write down what a summary tends to lose, for the start that follows. It answers nothing."""

from aios_hooks.capture.session import Session, SessionBusyError, session_key
from aios_hooks.capture.trail import Trail
from aios_hooks.clients.event import Event
from aios_hooks.formats.text import both_ends, first_few
from aios_hooks.hooks.turns import capture
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_FILES = 15


def handle(event: Event, vault: Vault, project: Project) -> None:
    if not vault.setting("hooks.checkpoint", project):
        return
    capture(event, vault, project)
    try:
        with Session(vault, project, session_key(event.session)) as session:
            session.state["checkpoint"] = _checkpoint(session, Trail(vault, project, session.key))
            session.save()
    except SessionBusyError:
        return


def _checkpoint(session: Session, trail: Trail) -> list[str]:
    state = session.state
    touched = list(dict.fromkeys(row[2] for row in reversed(trail.rows("CHANGE"))))
    parts = [
        ("Goal", state.get("goal", "")),
        ("Latest request", "" if state.get("user") == state.get("goal") else state.get("user", "")),
        ("Files touched", first_few(touched, _FILES)),
        ("Open thread, still failing", "; ".join(state.get("failures", []))),
        ("Open thread, last said", state.get("closing", "")),
    ]
    return [f"{label}: {both_ends(text, 400)}" for label, text in parts if text]
