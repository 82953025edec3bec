"""rebuild."""

from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, show, warn
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    app.command()(rebuild)


def rebuild(
    verify: Annotated[bool, typer.Option("--verify", help="Prove that a fresh clone gives the same answers.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Make the search index and every cache anew."""
    from aios_hooks.health.rebuild import rebuild as rebuild_state
    from aios_hooks.health.rebuild import rebuild_and_verify

    rebuilt = (rebuild_and_verify if verify else rebuild_state)(open_vault())
    show(asdict(rebuilt), rebuilt.lines(), as_json=as_json)
    warn(rebuilt.problems)
    raise typer.Exit(bool(rebuilt.problems or rebuilt.differences))
