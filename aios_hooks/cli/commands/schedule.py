"""schedule."""

from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks.cli.options import DryRunOption, JsonOption, show, warn
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import find_vault, open_vault

AtOption = Annotated[str, typer.Option(metavar="HH:MM", help="The local time of day.")]
EngineOption = Annotated[
    str, typer.Option(metavar="NAME", help="By default the one that `aios engine` shows.", show_default=False)
]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Ingest every day, unattended.")
    for command in (install, status, run, remove, cloud):
        group.command()(command)
    app.add_typer(group, name="schedule")


def install(at: AtOption = "03:00", engine: EngineOption = "", dry_run: DryRunOption = False) -> None:
    """Schedule a daily ingest with launchd, a systemd user timer or cron. It commits, and never pushes."""
    from aios_hooks.setup.schedule.install import install as install_job

    print("\n".join(install_job(open_vault(), at, engine, dry_run=dry_run)))


def status(as_json: JsonOption = False) -> None:
    """Show the job and its last good run. Exits 1 if a run was missed or failed."""
    from aios_hooks.setup.schedule.state import schedule_state

    state = schedule_state(open_vault())
    show(asdict(state), state.lines(), as_json=as_json)
    raise typer.Exit(bool(state.problems))


def run(engine: EngineOption = "", dry_run: DryRunOption = False) -> None:
    """Do now what the job does."""
    from aios_hooks.setup.schedule.run import preview
    from aios_hooks.setup.schedule.run import run as run_job

    ok, lines = (True, preview(open_vault())) if dry_run else run_job(open_vault(), engine)
    if not ok:
        warn(lines)
        raise typer.Exit(1)
    print("\n".join(lines))


def remove(dry_run: DryRunOption = False) -> None:
    """Remove the job."""
    from aios_hooks.setup.schedule.install import remove as remove_job

    print(remove_job(find_vault(), dry_run=dry_run))


def cloud(
    source: Annotated[
        str,
        typer.Option("--from", metavar="SOURCE", help="Where pip gets AIOS: a git or wheel URL.", show_default=False),
    ] = "",
    at: AtOption = "03:00",
    engine: Annotated[str, typer.Option(metavar="NAME", help="One with a model needs a key.")] = "rules",
    dry_run: DryRunOption = False,
) -> None:
    """Write a GitHub Actions workflow into the vault, which ingests, lints and pushes every day.

    Example: aios schedule cloud --from git+https://example.com/me/aios@v1 --engine claude
    """
    from aios_hooks.setup.schedule.cloud import workflow_text, write_workflow

    vault, text = open_vault(), workflow_text(source, at, engine)
    print(text.rstrip() if dry_run else "\n".join(write_workflow(vault, command_line(), text)))
