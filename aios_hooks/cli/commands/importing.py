"""import."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from aios_hooks.cli.options import DryRunOption, JsonOption, ProjectOption, ScopeOption, routed, show
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.caller import command_line
from aios_hooks.gateway.routing import require_project
from aios_hooks.vault.vault import Vault, open_vault

if TYPE_CHECKING:
    from aios_hooks.importing.importer import Importer

Folder = Annotated[str, typer.Argument(metavar="DIR")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Bring in past sessions, notes or an older vault.", no_args_is_help=True)
    group.command()(sessions)
    group.command("vault")(shell_vault)
    group.command()(notes)
    app.add_typer(group, name="import")


def sessions(
    dry_run: DryRunOption = False, scope: ScopeOption = "", project: ProjectOption = "", as_json: JsonOption = False
) -> None:
    """Queue a wired repo's past sessions in every client, and keep the clients' memory files as sources."""
    from aios_hooks.importing.sessions import find_sessions, keep_memory_files, queue_sessions, read_sessions

    vault, place = routed(scope, project)
    if not require_project(place).checkout:
        raise AiosError(f"{place.key} is not wired on this machine. Run `aios wire` on its repo first.")
    main_checkout = vault.project(place.scope, place.name)
    reading = read_sessions(vault, main_checkout, find_sessions(vault, main_checkout))

    def work(importer: "Importer") -> None:
        queue_sessions(importer, main_checkout, reading)
        keep_memory_files(importer, main_checkout)

    _run(vault, "sessions", work, dry_run, as_json)


def shell_vault(folder: Folder, dry_run: DryRunOption = False, as_json: JsonOption = False) -> None:
    """Import a vault of the shell-script AIOS, in either layout."""
    from aios_hooks.importing.originals import source_folder
    from aios_hooks.importing.shell_vault import ShellVault

    vault = open_vault()
    root = source_folder(vault, folder)
    _run(vault, "vault", lambda importer: ShellVault(importer, root).run(), dry_run, as_json)


def notes(
    folder: Folder,
    dry_run: DryRunOption = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Copy a folder of Markdown, or an Obsidian vault, into the scope's wiki."""
    from aios_hooks.importing.notes import import_notes
    from aios_hooks.importing.originals import source_folder

    vault, place = routed(scope, project)
    root = source_folder(vault, folder)
    _run(vault, "notes", lambda importer: import_notes(importer, root, place.scope), dry_run, as_json)


def _run(vault: Vault, form: str, work: Callable[["Importer"], None], dry_run: bool, as_json: bool) -> None:
    from aios_hooks.importing.importer import run_import

    done = run_import(vault, command_line(), form, work, dry_run=dry_run)
    lines = [one_line(f"Skipped {each['path']}: {each['reason']}") for each in done.skipped]
    lines += [one_line(f"Redacted in {each['path']}: {each['kind']}") for each in done.redacted]
    lines += [f"Would import {done.summary()}."] if dry_run else [f"Imported {done.summary()}.", *done.advice]
    show({"added": dict(done.added), "skipped": done.skipped, "redacted": done.redacted}, lines, as_json=as_json)
