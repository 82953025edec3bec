"""guard explain."""

import os
from typing import Annotated

import typer

from aios_hooks.cli.dashed_text import TextCommand
from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, show, text_from, warn
from aios_hooks.gateway.routing import route
from aios_hooks.guard.shell.call import Call
from aios_hooks.guard.verdict import Verdict
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault, find_vault, open_vault


def register(app: typer.Typer) -> None:
    guard = typer.Typer(help="Ask what the guard would do with a command.", no_args_is_help=True, rich_markup_mode=None)
    guard.command(cls=TextCommand)(explain)
    app.add_typer(guard, name="guard")


def explain(
    command: Annotated[
        str, typer.Argument(metavar="COMMAND", help="The shell command, in quotes, or - for standard input.")
    ],
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show the verdict on a command in this folder, without running it. Exits 1 if it would be stopped.

    With --project, it is judged in that project's repo.

    Example: aios guard explain 'git reset --hard'
    """
    from aios_hooks.guard.check import check_command
    from aios_hooks.hooks.guarding.setting import is_guarded, scene_at, user_rules

    vault, cwd = find_vault(), os.getcwd()
    place = project_at(vault, cwd) if vault.exists() else None
    if scope or project:
        here, place = place, route(open_vault(), cwd, scope, project)
        if not here or here.key != place.key:
            cwd = place.checkout or cwd
    scene = scene_at(cwd, vault)
    scene.rules = user_rules(vault, place) if vault.exists() else []
    if not is_guarded(cwd, vault, place):
        warn(["This folder is not wired, so agents here are not guarded. `aios wire .` wires it."])
    verdict = check_command(text_from(command), scene)
    if place and place.checkout:
        verdict = _broken_rule(vault, place, scene.calls) or verdict
    if verdict is None:
        reason = "No rule stops it. The client's own permission settings still apply."
        show({"verdict": "pass", "rule": "", "reason": reason, "instead": ""}, [f"pass: {reason}"], as_json=as_json)
        return
    lines = [f"{verdict.decision} ({verdict.rule}): {verdict.reason}"]
    lines += [f"Safe alternative: {verdict.instead}"] if verdict.instead else []
    value = {"verdict": verdict.decision, "rule": verdict.rule, "reason": verdict.reason, "instead": verdict.instead}
    show(value, lines, as_json=as_json)
    raise typer.Exit(1)


def _broken_rule(vault: Vault, project: Project, steps: list[Call]) -> Verdict | None:
    from aios_hooks.guard.forbidden.edits import edits_by
    from aios_hooks.guard.forbidden.from_vault import vault_checks
    from aios_hooks.guard.forbidden.violations import Inspection

    checks = [check for check in vault_checks(vault, project) if check.enforced]
    inspection = Inspection(checks, project.checkout, steps, [edit for step in steps for edit in edits_by(step)])
    warn(inspection.problems)
    return inspection.violations[0].verdict() if inspection.violations else None
