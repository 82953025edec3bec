"""MCP over standard input and output. The server ends when its client closes either."""

import json
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, BinaryIO, cast

import anyio
import anyio.to_thread
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import INVALID_REQUEST, ErrorData, JSONRPCError

from aios_hooks.mcp.server import MAX_REQUEST_BYTES, build_server
from aios_hooks.service import call_log

_ID = rb'"id"\s*:\s*(0|-?[1-9]\d{0,17}|"[\w .:-]*")'
_PLAIN_MEMBER = rb'"\w+"\s*:\s*"[^"\\]*"'
# Clients put a request's id before its parameters or after them, so its two ends are enough to answer it.
_ID_AT_AN_END = re.compile(
    rb"^\s*\{\s*(?:%b\s*,\s*)*%b|%b(?:\s*,\s*%b)*\s*\}\s*$" % (_PLAIN_MEMBER, _ID, _ID, _PLAIN_MEMBER)
)
_END = 300


def serve_stdio(client: str) -> None:
    # The requests get a descriptor of their own, so that no child process can read them.
    requests = open(os.dup(0), "rb", closefd=False)  # noqa: SIM115 - a thread may be reading it until the exit
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    try:
        anyio.run(_serve, client, requests)
    except* (BrokenPipeError, ConnectionResetError, KeyboardInterrupt):
        # Python's own exit would wait for the thread that is reading from a client which no longer listens.
        os._exit(0)


async def _serve(client: str, requests: BinaryIO) -> None:
    async def refuse(ends: bytes) -> None:
        call_log.record(client, "", "", "refused: too large")
        found = _ID_AT_AN_END.search(ends)
        error = ErrorData(code=INVALID_REQUEST, message=f"A request is at most {MAX_REQUEST_BYTES >> 20} MB.")
        reply = JSONRPCError(jsonrpc="2.0", id=json.loads(found[1] or found[2]) if found else None, error=error)
        await replies.send(SessionMessage(reply))

    server = build_server(lambda _: client)
    # The SDK only iterates over its input, and by itself would hold a line of any length in memory.
    async with stdio_server(stdin=cast(Any, _lines(requests, refuse))) as (messages, replies):
        await server.run(messages, replies, server.create_initialization_options())


async def _lines(requests: BinaryIO, refuse: Callable[[bytes], Awaitable[None]]) -> AsyncIterator[str]:
    async def read(size: int) -> bytes:
        return await anyio.to_thread.run_sync(requests.readline, size, abandon_on_cancel=True)

    while line := await read(MAX_REQUEST_BYTES + 1):
        if len(line) <= MAX_REQUEST_BYTES:
            yield line.decode("utf-8", "replace")
            continue
        tail = line[-_END:]
        while not tail.endswith(b"\n") and (more := await read(1 << 20)):
            tail = (tail + more)[-_END:]
        await refuse(line[:_END] + tail)
