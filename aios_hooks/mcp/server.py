"""The MCP server, whatever its transport."""

import json
from collections.abc import Callable
from typing import Any

import anyio.to_thread
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp.types import (
    INVALID_PARAMS,
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    PaginatedRequestParams,
    TextContent,
)

from aios_hooks import __version__
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import named_client
from aios_hooks.mcp.answers import UnknownToolError, answer
from aios_hooks.mcp.tools import TOOLS
from aios_hooks.service.facade import Service

MAX_REQUEST_BYTES = 16 << 20  # room for the largest note, as JSON
_INSTRUCTIONS = "The user's long-term memory of their projects. Call bootstrap before working on one."

Request = ServerRequestContext[Any]


def build_server(client_of: Callable[[Request], str]) -> Server[Any]:
    async def list_tools(request: Request, params: PaginatedRequestParams | None) -> ListToolsResult:
        return ListToolsResult(tools=TOOLS)

    async def call_tool(request: Request, params: CallToolRequestParams) -> CallToolResult:
        service = Service(named_client(client_of(request), model=True))
        try:
            # A thread is not cancelled with its request, so a write that has begun is finished.
            result = await anyio.to_thread.run_sync(answer, service, params.name, params.arguments or {})
        except UnknownToolError as error:
            raise MCPError(INVALID_PARAMS, str(error)) from None
        except AiosError as error:
            return CallToolResult(content=[TextContent(text=str(error))], is_error=True)
        if isinstance(result, str):
            return CallToolResult(content=[TextContent(text=result)])
        text = json.dumps(result, ensure_ascii=False)
        return CallToolResult(content=[TextContent(text=text)], structured_content=result)

    return Server(
        "aios", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
