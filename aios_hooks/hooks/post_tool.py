"""PostToolUse: note each file change, and give the memory that the call's files and output call for."""

from aios_hooks.clients.event import Event, Reply
from aios_hooks.hooks import giving
from aios_hooks.hooks.touched import Touched
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def handle(event: Event, vault: Vault, project: Project) -> Reply | None:
    touched = Touched(event, project)
    _note_changes(event, vault, project, touched.changed)
    parts = [
        giving.facts_after_command(event, vault, project, touched),
        giving.facts_at_error(event, vault, project, touched),
        giving.facts_at_paths(event, vault, project, touched),
        giving.precedent_at_files(event, vault, project, touched),
    ]
    return giving.reply_with(parts, event, vault, project)


def _note_changes(event: Event, vault: Vault, project: Project, paths: list[str]) -> None:
    if not paths or not vault.setting("hooks.trail", project):
        return
    from aios_hooks.capture.session import session_key
    from aios_hooks.capture.trail import BY_SHELL, Trail
    from aios_hooks.redact.redactor import redact

    trail = Trail(vault, project, session_key(event.session))
    how = [BY_SHELL] if event.tool == "shell" else []
    for path in paths:
        trail.add("CHANGE", redact(path), *how)
