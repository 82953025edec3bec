"""connection list, check and call."""

from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, ProjectOption, ScopeOption, file_text, routed, show, text_from, warn
from aios_hooks.errors import UsageError
from aios_hooks.formats.text import one_line

_NONE = "No connection yet. /aios-connect, run in the vault, adds one."


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Let agents call an API without seeing its key.", no_args_is_help=True)
    group.command("list")(connection_list)
    group.command("check")(connection_check)
    group.command("call")(connection_call)
    app.add_typer(group, name="connection")


def connection_list(scope: ScopeOption = "", project: ProjectOption = "", as_json: JsonOption = False) -> None:
    """List the scope's connections and their calls. It is offline."""
    from aios_hooks.connections.check import obstacle
    from aios_hooks.connections.references import references

    vault, place = routed(scope, project)
    records, lines = [], []
    for each in references(vault, place.scope):
        calls = {name: f"{x.method} {x.path}" for name, x in each.connection.calls.items()} if each.connection else {}
        ready = not obstacle(vault, each)
        records.append({"name": each.name, "path": each.path, "ready": ready, "calls": calls})
        lines.append(one_line(f"{each.name}: {each.path}") + ("" if ready else " (not ready: `aios connection check`)"))
        lines += [f"  {name}: {call}" for name, call in calls.items()]
    show(records, lines or [_NONE], as_json=as_json)


def connection_check(
    name: Annotated[str, typer.Argument(metavar="NAME", help="By default all.", show_default=False)] = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Test each connection with one harmless call."""
    from aios_hooks.connections.check import check_connection
    from aios_hooks.connections.references import find_reference, references

    vault, place = routed(scope, project)
    chosen = [find_reference(vault, place.scope, name)] if name else references(vault, place.scope)
    faults = {each.name: check_connection(vault, each) for each in chosen}
    lines = [f"FAILED  {each}: {fault}" if fault else f"ok      {each}" for each, fault in faults.items()]
    show(
        [{"name": x, "ok": not fault, "fault": fault} for x, fault in faults.items()], lines or [_NONE], as_json=as_json
    )
    raise typer.Exit(any(faults.values()))


def connection_call(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    call: Annotated[str, typer.Argument(metavar="CALL", help="One that the reference lists.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE", show_default=False)] = None,
    body: Annotated[
        str, typer.Option(metavar="FILE", help="JSON or YAML to send, or - for standard input.", show_default=False)
    ] = "",
    scope: ScopeOption = "",
    project: ProjectOption = "",
    as_json: JsonOption = False,
) -> None:
    """Make a listed call, and print the response without the key.

    Example: aios connection call tracker issue id=42
    """
    from aios_hooks.connections.call_body import json_body
    from aios_hooks.connections.outbound import make_call
    from aios_hooks.connections.references import find_reference, refuse_key_file
    from aios_hooks.policy.screen import Screen

    vault, place = routed(scope, project)
    pairs = [text_from(each).partition("=") for each in arguments or [] if each != "-"]
    values = {key: value for key, equals, value in pairs if key and equals}
    if len(values) != len(arguments or []):
        raise UsageError("Give each argument once, as KEY=VALUE.")
    refuse_key_file(vault, body)
    data = json_body(file_text(body)) if body else None
    Screen(vault, place.scope).admit("\n".join([*values.values(), data or ""]))  # the wall holds outwards too
    reference = find_reference(vault, place.scope, name)
    response = make_call(vault, reference, call, values, None if data is None else data.encode())
    record = {"status": response.status, "body": response.body, "truncated": response.truncated}
    show(record, [response.body.rstrip("\n")], as_json=as_json)
    warn(filter(None, [response.fault, "The response was cut at 1 MB. Ask for less." * response.truncated]))
    raise typer.Exit(bool(response.fault))
