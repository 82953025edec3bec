"""wiki write and wiki update."""

from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks.cli.options import (
    JsonOption,
    ProjectOption,
    ScopeOption,
    file_text,
    routed,
    scopes_at_hand,
    show,
    text_from,
    warn,
)
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Write wiki notes, or take in edits made by hand.", no_args_is_help=True)
    group.command("write")(wiki_write)
    group.command("update")(wiki_update)
    app.add_typer(group, name="wiki")


def wiki_write(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A title, or Folder/Title.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="Markdown, or - for standard input.")],
    reference: Annotated[bool, typer.Option("--reference", help="Write it in References.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Write over a note that exists.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Write a note. The Knowledge Map, the log and hot.md follow.

    Example: aios wiki write "Connection pooling" - < note.md
    """
    from aios_hooks.connections.references import refuse_key_file
    from aios_hooks.gateway.commits import commit_note

    vault, place = routed(scope, project)
    refuse_key_file(vault, file)
    title, text, area = text_from(name), file_text(file), "References" if reference else "Wiki"
    path, result = commit_note(vault, command_line(), place.scope, area, title, text, replace=replace)
    show({"path": path, "result": result}, [f"{result.title()}: {path}"], as_json=as_json)


def wiki_update(scope: ScopeOption = "", project: ProjectOption = "", as_json: JsonOption = False) -> None:
    """Take in wiki notes, references and sources that were added, edited or removed by hand."""
    from aios_hooks.gateway.commits import commit_edited_notes
    from aios_hooks.gateway.notes.take_in import Update

    vault, total = open_vault(), Update()
    for name in scopes_at_hand(vault, scope, project):
        update = commit_edited_notes(vault, command_line(), name)
        total.taken_in += update.taken_in
        total.removed += update.removed
        total.refused += update.refused
    lines = [f"Took in: {path}" for path in total.taken_in] + [f"Removed: {path}" for path in total.removed]
    show(asdict(total), lines or ["No note to take in. The Knowledge Map and hot.md are in step."], as_json=as_json)
    warn(total.refused)
    raise typer.Exit(bool(total.refused))
