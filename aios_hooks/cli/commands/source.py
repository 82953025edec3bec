"""source add and source list."""

import os
from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, file_bytes, routed, show, text_from, warn
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import one_line
from aios_hooks.gateway.caller import command_line


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Store articles and other raw inputs for the wiki.", no_args_is_help=True)
    group.command("add")(source_add)
    group.command("list")(source_list)
    app.add_typer(group, name="source")


def source_add(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Markdown, text, HTML or PDF, or - for standard input.")],
    title: Annotated[str, typer.Option(metavar="TEXT", help="By default its own.", show_default=False)] = "",
    url: Annotated[str, typer.Option("--url", metavar="URL", help="Where it came from.", show_default=False)] = "",
    encoding: Annotated[str, typer.Option(metavar="NAME", help="If it is not Unicode.", show_default=False)] = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Store a source, without its secrets. Adding one twice is harmless.

    Example: aios source add pooling.html --url https://example.com/pooling
    """
    from aios_hooks.connections.references import refuse_key_file
    from aios_hooks.gateway.commits import commit_source
    from aios_hooks.importing.source_text import MAX_PDF_BYTES, source_text
    from aios_hooks.redact.text import REDACTED

    vault, place = routed(scope, project)
    refuse_key_file(vault, file)
    if file.startswith(("http://", "https://")):
        raise UsageError("AIOS fetches nothing. Save the page first, or pipe it in: curl URL | aios source add -")
    name = "Standard input" if file == "-" else os.fsencode(file).decode(errors="replace")
    source = source_text(file_bytes(file, name, MAX_PDF_BYTES + 1), name, encoding)
    stem = "" if file == "-" else os.path.splitext(os.path.basename(name))[0]
    title, url = title and text_from(title), url and text_from(url)
    path, result = commit_source(vault, command_line(), place.scope, title or source.title or stem, source.text, url)
    said = (
        f"Added {path}. /wiki-ingest, run in the vault, reads it." if result == "created" else f"Already there: {path}"
    )
    show({"path": path, "result": result}, [said], as_json=as_json)
    warn([source.remark] if source.remark else [])
    if vault.read(path).count(REDACTED) > source.text.count(REDACTED):
        warn([f"What looked secret was stored as {REDACTED}."])


def source_list(
    unread: Annotated[bool, typer.Option("--unread", help="Only those that no wiki note links to.")] = False,
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """List the scope's sources."""
    from aios_hooks.vault.files import files_below
    from aios_hooks.vault.sources import is_source, unread_sources

    vault, place = routed(scope, project)
    waiting = set(unread_sources(vault, place.scope))
    paths = sorted(waiting) if unread else list(filter(is_source, files_below(vault, f"AIOS/Sources/{place.scope}")))
    lines = [f"{'unread' if path in waiting else 'read':<7} {one_line(path)}" for path in paths]
    nothing = "No unread source." if unread else "No source yet. Add one with `aios source add FILE`."
    show([{"path": path, "unread": path in waiting} for path in paths], lines or [nothing], as_json=as_json)
