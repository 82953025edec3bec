"""Ways to reach the MCP server from a test."""

import json
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from aios_hooks.gateway.caller import Caller
from aios_hooks.service.grants import grant
from aios_hooks.vault.vault import open_vault

ALL = "read,append,create,correct"


def give(client, target, rights="read"):
    grant(open_vault(), Caller(), client, target, rights)


def snapshot(home):
    files = {x: x.read_bytes() for x in home.vault.rglob("*") if x.is_file() and ".git" not in x.parts}
    return home.git("rev-parse", "HEAD"), files


def over_stdio(home, client, env=None):
    command = str(home.path / ".local/bin/aios")
    parameters = StdioServerParameters(command=command, args=["mcp", "--client", client], env=home.env | (env or {}))
    return Client(parameters)


@asynccontextmanager
async def over_http(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield client


@contextmanager
def http_server(home, *args):
    """Yields its URL."""
    with started(home, "--http", "--port", "0", *args) as server:
        yield server.stdout.readline().decode().split()[-1]


@contextmanager
def started(home, *args):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    server = subprocess.Popen(["aios", "mcp", *args], cwd=home.path, env=home.env, **pipes)
    try:
        yield server
    finally:
        server.kill()
        server.wait()


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def send(server, message):
    server.stdin.write(json.dumps(message).encode() + b"\n")
    server.stdin.flush()


def shake_hands(server):
    info = {"name": "test", "version": "1"}
    send(server, request(0, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=info))
    assert "result" in json.loads(server.stdout.readline())
    send(server, {"jsonrpc": "2.0", "method": "notifications/initialized"})
