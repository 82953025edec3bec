"""MCP over streamable HTTP, on loopback only. A request's bearer token says which client it is from."""

import socket
import sys

import uvicorn
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.provider import AccessToken
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aios_hooks.errors import AiosError
from aios_hooks.mcp.server import MAX_REQUEST_BYTES, Request, build_server
from aios_hooks.service import call_log, tokens
from aios_hooks.vault.vault import Vault, open_vault

_HOSTS = [f"{host}{port}" for host in ("127.0.0.1", "localhost") for port in ("", ":*")]
_REFUSALS = {401: "no valid token", 403: "foreign origin", 413: "too large", 421: "foreign host"}


def serve_http(port: int, only: str) -> None:
    vault = open_vault()
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise AiosError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from None
    print(f"Serving MCP at http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    if not [client for client in tokens.holders(vault) if only in ("", client)]:
        print(f"aios: No client can connect yet. Run `aios token {only or 'CLIENT'}`.", file=sys.stderr)
    config = uvicorn.Config(_app(vault, only), log_level="warning", ws="none", timeout_graceful_shutdown=5)
    try:
        uvicorn.Server(config).run([listener])
    except KeyboardInterrupt:
        return


def _app(vault: Vault, only: str) -> Starlette:
    # With no sessions, nothing outlives the check of the token that came with it.
    transport = StreamableHTTPSessionManager(
        build_server(_client_of),
        stateless=True,
        json_response=True,
        security_settings=TransportSecuritySettings(
            allowed_hosts=_HOSTS, allowed_origins=[f"http://{host}" for host in _HOSTS]
        ),
        max_request_body_size=MAX_REQUEST_BYTES,
    )
    return Starlette(
        routes=[Route("/mcp", RequireAuthMiddleware(transport.handle_request, required_scopes=[]))],
        middleware=[
            Middleware(AuthenticationMiddleware, backend=BearerAuthBackend(_Tokens(vault, only))),
            Middleware(_RecordRefusals),
        ],
        lifespan=lambda _: transport.run(),
    )


def _client_of(request: Request) -> str:
    assert request.request is not None, "every call over HTTP has its request"
    return str(request.request.user.display_name)


class _Tokens:
    def __init__(self, vault: Vault, only: str) -> None:
        self._vault, self._only = vault, only

    async def verify_token(self, token: str) -> AccessToken | None:
        client = tokens.holder_of(self._vault, token.strip())
        return AccessToken(token=token, client_id=client, scopes=[]) if client and self._only in ("", client) else None


class _RecordRefusals:
    """Those that never reach the service, which records the rest."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def recording(message: Message) -> None:
            if reason := _REFUSALS.get(message.get("status", 0)):
                call_log.record(scope["user"].display_name, "", "", f"refused: {reason}")
            await send(message)

        await self._app(scope, receive, recording)
