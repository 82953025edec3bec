"""activity and archive: the bookkeeping behind the daily and weekly routines."""

from typing import Annotated

import typer

from aios_hooks.cli.options import DryRunOption, JsonOption, ProjectOption, ScopeOption, routed, show, warn
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import command_line


def register(app: typer.Typer) -> None:
    app.command()(activity)
    app.command()(archive)


def activity(
    days: Annotated[int, typer.Option(metavar="N", min=1, max=3660, help="How many days, today among them.")] = 7,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show priorities, recent work, open threads and repeats.

    Example: aios activity --days 1
    """
    from aios_hooks.health import activity as health

    vault, place = routed(scope, project)
    wrong: list[str] = []
    report = health.activity(vault, place.scope, days, wrong)
    show(report, [health.activity_text(report)], as_json=as_json)
    warn(dict.fromkeys(wrong))


def archive(
    dry_run: DryRunOption = False, scope: ScopeOption = "", project: ProjectOption = "", as_json: JsonOption = False
) -> None:
    """Move the scope's logs that are over 30 days old to its archive."""
    from aios_hooks.gateway.commits import commit_old_logs
    from aios_hooks.gateway.notes.log_archive import KEPT_DAYS, old_logs

    vault, place = routed(scope, project)
    paths = old_logs(vault, place.scope)
    if paths and not dry_run:
        paths = commit_old_logs(vault, command_line(), place.scope)
    moved = f"{'Would move' if dry_run else 'Moved'} {count(len(paths), 'log')} to AIOS/Archive/{place.scope}/log."
    show({"archived": paths}, [moved if paths else f"No log is over {KEPT_DAYS} days old."], as_json=as_json)
