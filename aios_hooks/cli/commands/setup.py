"""init, wire, unwire and uninstall."""

from typing import Annotated

import typer

from aios_hooks.cli.options import DryRunOption, JsonOption, show
from aios_hooks.clients.registry import CLIENTS
from aios_hooks.errors import UsageError
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault

Repo = Annotated[str, typer.Argument(metavar="REPO", help="The repo's folder, or any folder in it.")]


def register(app: typer.Typer) -> None:
    for command in (init, wire, unwire, uninstall):
        app.command()(command)


def init(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="By default ~/aios-vault.", show_default=False)] = "",
    scope: Annotated[
        str, typer.Option(metavar="NAME", help="The first scope. By default main.", show_default=False)
    ] = "",
) -> None:
    """Make a vault, or adopt a cloned one. Run it again after an upgrade."""
    from aios_hooks.setup.init import init as make

    print("\n".join(make(command_line(), folder, scope)))


def wire(
    repo: Repo,
    scope: Annotated[
        str, typer.Argument(metavar="SCOPE", help="Needed when there are several.", show_default=False)
    ] = "",
    project: Annotated[
        str, typer.Option(metavar="NAME", help="By default the folder's name.", show_default=False)
    ] = "",
    client: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"One of {', '.join(CLIENTS)}. By default claude.")
    ] = None,
    local: Annotated[bool, typer.Option("--local", help="Leave tracked files alone.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Run the registered hooks, and name any broken link.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Connect a repo to the vault.

    Example: aios wire . --client codex
    """
    if len(set(client or ())) > 1:
        raise UsageError("Wire one client at a time: run this once for each --client.")
    vault, named = open_vault(), client[0] if client else ""
    if check:
        from aios_hooks.setup.wiring.check import check_wiring

        links = check_wiring(vault, repo, named)
        lines = [f"BROKEN  {link.name}: {link.fault}" if link.fault else f"ok      {link.name}" for link in links]
        show([{"name": x.name, "ok": not x.fault, "fault": x.fault} for x in links], lines, as_json=as_json)
        raise typer.Exit(any(link.fault for link in links))
    from aios_hooks.recall.context.start import starting_context
    from aios_hooks.setup.wiring.wire import Wiring

    wiring = Wiring(vault, repo, scope, project, named or "claude", local=local)
    if dry_run:
        show(
            {"project": wiring.project.key, "diff": wiring.diff()},
            [wiring.diff() or "Nothing to change."],
            as_json=as_json,
        )
        return
    remarks = wiring.apply(command_line())
    known = starting_context(open_vault(), wiring.project).text
    lines = [*remarks, "", "The next agent session will know:", "", known]
    show({"project": wiring.project.key, "remarks": remarks}, lines, as_json=as_json)


def unwire(repo: Repo) -> None:
    """Undo `wire`. The project's memory stays in the vault."""
    from aios_hooks.setup.wiring.wire import unwire as disconnect

    print(disconnect(open_vault(), command_line(), repo))


def uninstall() -> None:
    """Remove AIOS from this machine and its repos. The vault stays."""
    from aios_hooks.setup.uninstall import uninstall as remove

    print("\n".join(remove()))
