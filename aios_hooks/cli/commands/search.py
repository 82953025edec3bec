"""search and show."""

from typing import Annotated

import typer

from aios_hooks.cli.dashed_text import TextCommand
from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, routed, show, text_from
from aios_hooks.cli.search import DEFAULT_LIMIT, run
from aios_hooks.formats.text import one_line


def register(app: typer.Typer) -> None:
    app.command(cls=TextCommand)(search)
    app.command("show")(show_note)


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Any text, or - for standard input.")],
    limit: Annotated[int, typer.Option("-n", metavar="N", min=1, help="How many passages.")] = DEFAULT_LIMIT,
    everything: Annotated[bool, typer.Option("--all", help="Also proposed, superseded and retracted facts.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Search facts, notes, past conversations and commits.

    Example: aios search "why is the pool capped" -n 3
    """
    run(query, limit, everything, scope, project, as_json)


def show_note(
    note: Annotated[str, typer.Argument(metavar="NOTE", help="A path or a link, or - for standard input.")] = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show a note's current text, or the Knowledge Map."""
    from aios_hooks.recall.follow_link import follow

    vault, place = routed(scope, project)
    found = follow(vault, place.scope, text_from(note))
    lines = [" " * (len(line) - len(line.lstrip())) + one_line(line) for line in found["text"].split("\n")]
    show(found, [found["path"], "", *lines], as_json=as_json)
