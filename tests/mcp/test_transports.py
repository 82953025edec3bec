"""The server as a real process, used by the SDK's own client on both transports."""

import json
from contextlib import ExitStack

import anyio
import httpx2
import pytest

from aios_hooks.gateway.caller import Caller
from aios_hooks.mcp.server import MAX_REQUEST_BYTES
from aios_hooks.service import tokens
from aios_hooks.service.grants import revoke
from aios_hooks.vault.vault import open_vault
from tests.mcp_clients import (
    ALL,
    give,
    http_server,
    over_http,
    over_stdio,
    request,
    send,
    shake_hands,
    snapshot,
    started,
)

FACT = "The naïve → 東京 cache holds $(pwd) for a day."


def calls(home):
    return [line.split("\t")[1:] for line in (home.path / ".local/state/aios/calls.log").read_text().splitlines()]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_client_works_within_its_grant_and_no_refusal_writes(home, wire, transport):
    with (home.vault / "AIOS/Systems/layers.tsv").open("a") as file:
        file.write("private\n")
    for name, scope in (("shop-api", "main"), ("shop-web", "main"), ("diary", "private")):
        wire(home.repo(name), scope)
    give("desk", "main", ALL)

    async def work(connection):
        async with connection as client:

            async def call(tool, *, refused=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == refused, result.content
                return result.structured_content or result.content[0].text

            tools = (await client.list_tools()).tools
            assert len(json.dumps([x.model_dump(by_alias=True, exclude_none=True) for x in tools])) < 4000
            assert {x.name: x.annotations.read_only_hint for x in tools} == {
                "projects": True, "bootstrap": True, "search": True, "read": True, "write": False,
            }  # fmt: skip
            listed = [x["project"] for x in (await call("projects"))["projects"]]
            assert listed == ["main", "main/shop-api", "main/shop-web"]
            written = await call("write", project="the shop api", op="append", text=FACT)
            assert f"{FACT} [{written['id']}, agent]" in await call("bootstrap", project="main/shop-api")
            assert FACT in await call("search", query="東京", project="main")
            assert FACT in await call("read", path=written["path"])

            before, add = snapshot(home), {"op": "append", "text": "Never stored."}
            assert "main/shop-api, main/shop-web" in await call("write", refused=True, project="shop", **add)
            assert "diary" not in await call("write", refused=True, project="private/diary", **add)
            await call("write", refused=True, project="main/shop-api", op="append", text="x" * 2001)
            assert snapshot(home) == before
            revoke(open_vault(), Caller(), "desk", "main")
            before = snapshot(home)
            assert "aios grant desk" in await call("write", refused=True, project="main/shop-api", **add)
            await call("read", refused=True, path=written["path"])
            assert snapshot(home) == before

    with ExitStack() as stack:
        if transport == "stdio":
            connection = over_stdio(home, "desk", {"LC_ALL": "C", "LANG": "C"})
        else:
            connection = over_http(stack.enter_context(http_server(home)), tokens.issue(open_vault(), "desk"))
        anyio.run(work, connection)
    assert {client for client, *_ in calls(home)} == {"desk"}
    assert [outcome for *_, outcome in calls(home)] == ["ok", "added", "ok", "ok", "ok"] + ["refused"] * 5
    assert " desk append " in next((home.vault / "AIOS/Log/main").iterdir()).read_text()


def test_http_admits_only_a_live_token_from_no_foreign_page(repo, home):
    give("desk", "main", ALL)
    give("other", "main", ALL)
    ended, token = tokens.issue(open_vault(), "desk"), home.aios("token", "desk").stdout.strip()
    others = tokens.issue(open_vault(), "other")
    before = snapshot(home)
    with http_server(home, "--client", "desk") as url:

        def status(token, text="A fact.", **headers):
            body = request(1, "tools/call", name="write", arguments={"project": "app", "op": "append", "text": text})
            headers["Accept"] = "application/json, text/event-stream"
            headers.update({"Authorization": f"Bearer {token}"} if token else {})
            return httpx2.post(url, json=body, headers=headers, timeout=60).status_code

        assert url.startswith("http://127.0.0.1:")
        assert [status(wrong) for wrong in ("", "wrong", token[:-1], ended, others)] == [401] * 5
        assert status(token, Origin="https://example.com") == 403
        assert status(token, Origin="http://localhost.example.com") == 403
        assert status(token, Host="example.com") == 421
        assert status(token, "x" * MAX_REQUEST_BYTES) == 413
        assert snapshot(home) == before
        assert status(token, Origin="http://localhost:3000") == 200
        home.aios("token", "desk", "--revoke")
        assert status(token, "Another fact.") == 401
        assert "--port" in home.aios("mcp", "--http", "--port", httpx2.URL(url).port, code=1).stderr
    assert repo.facts() == ["A fact."]
    assert ["desk", "-", "-", "refused: foreign origin"] in calls(home)
    assert ["-", "-", "-", "refused: no valid token"] in calls(home)
    assert not [x for x in home.path.rglob("*") if x.is_file() and others[5:].encode() in x.read_bytes()]


def test_stdio_answers_an_oversized_request_goes_on_and_ends_with_its_input(repo, home):
    give("desk", "main", ALL)
    before = snapshot(home)
    note = {"project": "app", "op": "create", "title": "Big", "text": "x" * MAX_REQUEST_BYTES}
    large = request(7, "tools/call", name="write", arguments=note)
    with started(home, "--client", "desk") as server:
        shake_hands(server)
        for message in (large, {"method": "tools/call", "params": large["params"], "jsonrpc": "2.0", "id": "b"}):
            send(server, message)
            reply = json.loads(server.stdout.readline())
            assert (reply["id"], reply["error"]["message"]) == (message["id"], "A request is at most 16 MB.")
        server.stdin.write(b"not JSON \xff\n")
        send(server, request(8, "tools/call", name="projects"))
        assert b"main/app" in server.stdout.readline()
        server.stdin.close()
        assert server.wait(30) == 0
        assert b"Traceback" not in server.stderr.read()
    assert snapshot(home) == before


def test_stdio_ends_when_its_client_stops_listening(home):
    with started(home, "--client", "desk") as server:
        shake_hands(server)
        server.stdout.close()
        send(server, request(1, "tools/list"))
        assert server.wait(30) == 0
        assert server.stderr.read() == b""


def test_an_unknown_tool_is_a_protocol_error_and_write_is_marked_destructive(home):
    with started(home, "--client", "desk") as server:
        shake_hands(server)
        send(server, request(1, "tools/call", name="delete", arguments={}))
        assert json.loads(server.stdout.readline())["error"]["code"] == -32602
        send(server, request(2, "tools/list"))
        tools = json.loads(server.stdout.readline())["result"]["tools"]
    assert [tool["name"] for tool in tools if tool["annotations"].get("destructiveHint")] == ["write"]
