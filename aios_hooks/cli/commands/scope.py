"""scope add, list and check."""

from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, file_text, routed, show
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Keep parts of your life apart, such as work and home.", no_args_is_help=True)
    group.command("add")(scope_add)
    group.command("list")(scope_list)
    group.command("check")(scope_check)
    app.add_typer(group, name="scope")


def scope_add(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    tokens: Annotated[
        str, typer.Option(metavar="REGEX", help="Its walled words, which may enter no other scope.", show_default=False)
    ] = "",
    allow_from: Annotated[
        list[str] | None, typer.Option(metavar="SCOPE", help="Let in that scope's walled words. May repeat.")
    ] = None,
) -> None:
    """Add a scope, or give one its wall.

    Example: aios scope add work --tokens 'acme|roadrunner'
    """
    from aios_hooks.gateway.commits import commit_scope

    added = commit_scope(open_vault(), command_line(), name, tokens, tuple(allow_from or ()))
    print(f"Scope {name.lower()} is ready." if added else f"Scope {name.lower()} is already there.")


def scope_list(as_json: JsonOption = False) -> None:
    """List the scopes and their walls."""
    scopes = open_vault().scopes
    rows = [{"scope": x.name, "label": x.label, "tokens": x.tokens, "allow_from": list(x.allow_from)} for x in scopes]
    lines = [
        x.name
        + (f"  walled words: {x.tokens}" if x.tokens else "")
        + (f"  allows: {', '.join(x.allow_from)}" if x.allow_from else "")
        for x in scopes
    ]
    show(rows, lines, as_json=as_json)


def scope_check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A draft, or - for standard input.")],
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Find secrets, and other scopes' walled words, in a draft that belongs to this scope."""
    from aios_hooks.policy.screen import Screen

    vault, place = routed(scope, project)
    found = Screen(vault, place.scope).findings(file_text(file))
    lines = [f"line {number} holds {what}" for number, what in found] or ["No secret, and no walled word."]
    show([{"line": number, "message": what} for number, what in found], lines, as_json=as_json)
    raise typer.Exit(bool(found))
