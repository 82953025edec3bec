"""mcp."""

from typing import Annotated

import typer

from aios_hooks.errors import UsageError
from aios_hooks.gateway.caller import client_name

_PORT = 8467


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(
    client: Annotated[
        str,
        typer.Option(metavar="NAME", help="Whose grants apply. With --http, the one to admit.", show_default=False),
    ] = "",
    http: Annotated[bool, typer.Option("--http", help="Serve on 127.0.0.1, to clients with an access key.")] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help=f"For --http. By default {_PORT}; 0 takes any free one."),
    ] = None,
) -> None:
    """Serve the vault to an MCP client.

    Example: aios grant cursor main; aios mcp --client cursor
    """
    if not http and not client:
        raise UsageError("Name the client with --client NAME, and give it rights with `aios grant NAME SCOPE`.")
    if not http and port is not None:
        raise UsageError("--port goes with --http.")
    client = client and client_name(client)
    if http:
        from aios_hooks.mcp.http import serve_http

        serve_http(_PORT if port is None else port, client)
    else:
        from aios_hooks.mcp.stdio import serve_stdio

        serve_stdio(client)
