"""init, wire, unwire and uninstall."""

import os
import shutil
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from aios_hooks.cli.commands.unattended_ingest import offer_auto
from aios_hooks.cli.options import DryRunOption, JsonOption, show
from aios_hooks.clients.registry import CLIENTS, DEFAULT_CLIENT, adapter
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import Vault, open_vault

if TYPE_CHECKING:
    from aios_hooks.setup.wiring.wire import Wiring

Repo = Annotated[str, typer.Argument(metavar="REPO", help="The repo's folder, or any folder in it.")]


def register(app: typer.Typer) -> None:
    app.command()(init)
    app.command(context_settings={"allow_extra_args": True})(wire)  # so that it can explain `aios wire a b c`
    app.command()(unwire)
    app.command()(uninstall)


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
    context: typer.Context,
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
    every: Annotated[bool, typer.Option("--all", help="Take REPO as a folder, and wire every repo under it.")] = False,
    local: Annotated[bool, typer.Option("--local", help="Leave tracked files alone.")] = False,
    no_import: Annotated[bool, typer.Option("--no-import", help="Leave the repo's past sessions out.")] = False,
    no_allow: Annotated[
        bool, typer.Option("--no-allow", help="Have the client ask before the agent runs any aios command.")
    ] = False,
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
    _refuse_several_repos(vault, scope, context.args)
    if every and (project or check):
        raise UsageError("--project and --check are for one repo. Leave out --all; `aios doctor` checks every repo.")
    if check:
        _check(vault, repo, named, as_json=as_json)
        return
    from aios_hooks.setup.wiring.identity import identify
    from aios_hooks.setup.wiring.many_repos import repos_under
    from aios_hooks.setup.wiring.wire import Wiring

    repos = repos_under(vault, repo) if every else [identify(vault, repo).checkout]
    clients = [named or DEFAULT_CLIENT]
    if not (named or dry_run or as_json):
        clients += _offer_other_clients(vault, repos)

    def plan(folder: str) -> Wiring:
        return Wiring(
            open_vault(), folder, scope, project, *clients, local=local, imports=not no_import, allow=not no_allow
        )

    failed = False
    if every:
        failed = _wire_many(repos, plan, dry_run=dry_run, as_json=as_json)
    else:
        _wire_one(plan(repo), dry_run=dry_run, as_json=as_json)
    if not (dry_run or as_json):
        offer_auto()
    raise typer.Exit(failed)


def _refuse_several_repos(vault: Vault, scope: str, further: list[str]) -> None:
    is_scope = scope.lower() in [each.name for each in vault.scopes]
    if further or (os.path.isdir(scope) and not is_scope):
        raise UsageError(
            "`aios wire` takes one repo, and then the name of a scope if there are several. "
            "Run it once for each repo, or wire every repo under a folder with `aios wire --all DIR`."
        )


def _check(vault: Vault, repo: str, client: str, *, as_json: bool) -> None:
    from aios_hooks.setup.wiring.check import check_wiring

    links = check_wiring(vault, repo, client)
    lines = [f"BROKEN  {link.name}: {link.fault}" if link.fault else f"ok      {link.name}" for link in links]
    show([{"name": x.name, "ok": not x.fault, "fault": x.fault} for x in links], lines, as_json=as_json)
    raise typer.Exit(any(link.fault for link in links))


def _offer_other_clients(vault: Vault, repos: list[str]) -> list[str]:
    """Ask a person at a terminal about each installed client that one of the repos lacks."""
    from aios_hooks.setup.wiring.repo_files import RepoFiles

    if not command_line().person:
        return []
    everywhere = set.intersection(*(set(RepoFiles(vault, repo).clients) for repo in repos))
    lacking = [client for client in CLIENTS if client != DEFAULT_CLIENT and client not in everywhere]
    installed = [client for client in lacking if any(map(shutil.which, adapter(client).PROGRAMS))]
    return [x for x in installed if typer.confirm(f"{adapter(x).TITLE} is installed. Wire it too?", default=True)]


def _wire_one(wiring: "Wiring", *, dry_run: bool, as_json: bool) -> None:
    from aios_hooks.recall.context.start import starting_context

    if dry_run:
        diff = wiring.diff()
        show({"project": wiring.project.key, "diff": diff}, [diff or "Nothing to change."], as_json=as_json)
        return
    remarks = wiring.apply(command_line())
    known = starting_context(open_vault(), wiring.project).text
    found = wiring.findings.lines
    lines = [*(x for x in remarks if x not in found), "", "The next agent session will know:", "", known]
    if found:
        lines += ["", *found]
    show({"project": wiring.project.key, "remarks": remarks}, lines, as_json=as_json)


def _wire_many(repos: list[str], plan: "Callable[[str], Wiring]", *, dry_run: bool, as_json: bool) -> bool:
    """Returns whether any repo could not be wired."""
    from aios_hooks.setup.wiring.many_repos import summary, wire_one_of_many

    if not as_json:
        print(f"Found {count(len(repos), 'repo')}:", flush=True)
    outcomes = []
    for repo in repos:
        outcomes.append(outcome := wire_one_of_many(repo, plan, command_line(), dry_run=dry_run))
        if not as_json:
            print(f"  {repo}  {outcome.project or 'NOT WIRED'}", flush=True)
    show([asdict(outcome) for outcome in outcomes], summary(outcomes, dry_run=dry_run), as_json=as_json)
    return any(outcome.error for outcome in outcomes)


def unwire(repo: Repo) -> None:
    """Disconnect a repo. The project's memory stays in the vault."""
    from aios_hooks.setup.wiring.wire import unwire as disconnect

    print(disconnect(open_vault(), command_line(), repo))


def uninstall() -> None:
    """Remove AIOS from this machine and its repos. The vault stays."""
    from aios_hooks.setup.uninstall import uninstall as remove

    print("\n".join(remove()))
