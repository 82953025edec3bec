"""sync."""

from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, show
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    app.command()(sync)


def sync(
    remote: Annotated[
        str, typer.Option(metavar="URL", help="Use this git remote from now on. Keep it private.", show_default=False)
    ] = "",
    same_as: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Say that this other git address is you too.", show_default=False)
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Merge the vault with its git remote, and push.

    Example: aios sync --remote git@example.com:me/vault.git
    """
    from aios_hooks.sync import joining
    from aios_hooks.sync.run import sync as run_sync

    if same_as:
        joining.same_as(open_vault(), command_line(), same_as)
    synced = run_sync(open_vault(), command_line(), remote)
    show(asdict(synced), synced.lines(), as_json=as_json)
