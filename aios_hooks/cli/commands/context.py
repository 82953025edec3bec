"""context and status."""

from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, named_or_wired, routed, show, warn
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.gateway.routing import require_project
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    app.command()(context)
    app.command()(status)


def context(scope: ScopeOption = "", project: ProjectOption = "", as_json: JsonOption = False) -> None:
    """Show what the next agent session will be given."""
    from aios_hooks.recall.context.start import starting_context
    from aios_hooks.recall.places.folders import in_checkout

    vault, place = routed(scope, project)
    built = starting_context(vault, place if scope else require_project(place), folder=in_checkout(place, "."))
    show({"text": built.text, "facts": built.fact_ids, "left_out": built.left_out}, [built.text], as_json=as_json)
    warn(built.problems)


def status(
    line: Annotated[bool, typer.Option("--line", help="One line, for the client's status line.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show what memory holds, what it did, and anything wrong."""
    from aios_hooks.health import status as health

    if line and as_json:
        raise UsageError("Give only one of --line and --json.")
    try:
        vault = open_vault()
        place = named_or_wired(vault, scope, project)
    except AiosError as error:
        if not line:
            raise
        print(f"AIOS: {error}")  # a status line shows nothing of a command that fails
        return
    here = place if place and place.name else None
    if line and not here:
        return
    report = health.status(vault, here, [here] if here else vault.projects(place.scope if place else ""), short=line)
    show(report, [health.short_line(report)] if line else health.status_lines(report), as_json=as_json)
