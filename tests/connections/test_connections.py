import base64
import json
import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import pytest

from aios_hooks.connections.call_body import json_body
from aios_hooks.connections.dotenv import parse_dotenv
from aios_hooks.connections.outbound import make_call
from aios_hooks.connections.references import find_reference
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.connection import FieldError, parse_connection
from aios_hooks.policy.zones import READ, zone_of
from aios_hooks.redact.key_echo import without_keys
from aios_hooks.vault.vault import open_vault

KEY = "q7Zt" + "Lm+4/xW9" + "pR2v&K8dN3s"
CALLS = {"me": "GET /me", "issue": "GET /issues/{id}?full=1", "comment": "POST /issues/{id}/comments", "go": "GET /go"}


class Echo(BaseHTTPRequestHandler):
    """Answers with the whole request, as a debugging endpoint or an error page may."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        seen = {"method": self.command, "path": self.path, "headers": dict(self.headers), "body": body}
        self.server.seen.append(seen)
        if self.server.garbled:
            self.wfile.write(f"{self.path} is no status line\r\n\r\n".encode())
            return
        self.send_response(302 if "/go" in self.path else self.server.status)
        self.send_header("Location", self.server.elsewhere + self.path)
        self.end_headers()
        self.wfile.write(json.dumps(seen).encode())

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def serve(tls=None):
        server = HTTPServer(("127.0.0.1", 0), Echo)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.seen, server.status, server.elsewhere, server.garbled = [], 200, "", False
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(home, serve):
    server = serve()
    connect(home, f"{server.url}/v1")
    return server


def reference(url, way):
    calls = "".join(f"  {name}: {call}\n" for name, call in CALLS.items())
    return f"---\nbase_url: {url}\nauth: TRACKER_TOKEN as {way}\ncalls:\n{calls}---\nThe tracker.\n"


def edit(home, url, way="bearer"):
    (home.vault / "AIOS/References/main").mkdir(parents=True, exist_ok=True)
    (home.vault / "AIOS/References/main/tracker.md").write_text(reference(url, way))


def connect(home, url, way="bearer", key=KEY):
    edit(home, url, way)
    (home.vault / ".env").write_text(f'TRACKER_TOKEN={key}\nTRACKER_TOKEN_FOR="{url} {way}"\n')


def call(name, **arguments):
    vault = open_vault()
    return make_call(vault, find_reference(vault, "main", "tracker"), name, arguments)


def test_from_a_new_reference_to_a_call_the_key_is_never_shown(home, serve):
    server = serve()
    home.aios("wiki", "write", "tracker", "-", "--reference", stdin=reference(server.url, "bearer"))
    asked = home.aios("connection", "check", code=1).stdout.splitlines()[1:]
    assert server.seen == []
    (home.vault / ".env").write_text("\n".join(asked).replace("<the key>", KEY))
    assert home.json("connection", "check") == [{"name": "tracker", "ok": True, "fault": ""}]
    assert home.json("connection", "list")[0]["calls"] == CALLS
    server.status = 401
    done = home.aios("connection", "call", "tracker", "comment", "id=7", "--body", "-", stdin="text: 東京", code=1)
    sent = server.seen[-1]
    assert (sent["path"], json.loads(sent["body"])) == ("/issues/7/comments", {"text": "東京"})
    assert sent["headers"]["Authorization"] == f"Bearer {KEY}"
    assert "Bearer [redacted]" in done.stdout and "401" in done.stderr
    (home.vault / ".env").unlink()
    assert KEY not in done.stdout + done.stderr + home.everything_stored()


def test_each_way_sends_the_key_and_hides_its_echo(home, server):
    basic = base64.b64encode(f"bot@example.com:{KEY}".encode()).decode()
    for way, key, sent in [
        ("query api_key", KEY, f"api_key={quote(KEY, safe='')}"),
        ("header X-Api-Key", KEY, f'"X-Api-Key": "{KEY}"'),
        ("header Authorization Token", KEY, f'"Token {KEY}"'),
        ("basic", f"bot@example.com:{KEY}", f"Basic {basic}"),
    ]:
        connect(home, server.url, way, key)
        shown = call("me").body
        assert sent in json.dumps(server.seen[-1])
        assert "[redacted]" in shown and KEY[:6] not in shown and basic[-12:] not in shown


def test_an_edited_reference_cannot_move_the_key(home, server, serve, monkeypatch):
    other = serve()
    monkeypatch.setenv("TRACKER_TOKEN_FOR", f"{other.url} bearer")
    moves = [(other.url, "bearer"), (f"{server.url}/v1x", "bearer"), (f"{server.url}/v1", "query body")]
    for url, way in moves:
        edit(home, url, way)
        with pytest.raises(AiosError, match="Who changed the reference"):
            call("me")
    assert server.seen == other.seen == []
    assert zone_of(".env") == READ


def test_neither_a_redirect_nor_a_proxy_gets_the_key(home, server, serve, monkeypatch):
    other = serve()
    server.elsewhere = other.url
    monkeypatch.setenv("http_proxy", other.url)
    connect(home, server.url, "query key")
    response = call("go")
    assert (response.status, other.seen) == (302, [])
    assert response.fault.endswith(f"{other.url}/go?key=[redacted]")
    server.garbled = True
    with pytest.raises(AiosError, match=r"key=\[redacted\]"):
        call("me")


def test_only_listed_calls_are_made(server):
    for name, arguments in [
        ("delete", {}),
        ("issue", {}),
        ("issue", {"id": ".."}),
        ("issue", {"id": "1/../../admin"}),
        ("issue", {"id": "1", "full": "0"}),
        ("me", {"_method": "DELETE"}),
    ]:
        with pytest.raises(UsageError):
            call(name, **arguments)
    call("issue", id="a/b?c#d", label="x&y")
    assert [seen["path"] for seen in server.seen] == ["/v1/issues/a%2Fb%3Fc%23d?full=1&label=x%26y"]


def test_no_command_copies_the_keys_into_a_note(home, server):
    (home.path / "notes.txt").symlink_to(home.vault / ".env")
    for command in (("source", "add"), ("wiki", "write", "Keys")):
        assert "never copied" in home.aios(*command, "notes.txt", code=1).stderr


def test_a_key_that_git_could_commit_is_not_used(home, server):
    home.git("add", "-f", ".env")
    with pytest.raises(AiosError, match="untrack"):
        call("me")


@pytest.mark.parametrize(
    "change",
    [
        {"base_url": "http://api.example.com"},
        {"base_url": "https://api.example.com@other.example"},
        {"base_url": "https://api.example.com/v1/%2e%2e"},
        {"base_url": "file:///etc"},
        {"auth": "Bearer abc"},
        {"calls": {"me": "GET .other.example/me"}},
        {"calls": {"me": "GET /../me"}},
        {"headers": {"host": "other.example"}},
        {"headers": {"X-A": "a\r\nHost: b"}},
        {"check": "comment"},
    ],
)
def test_a_faulty_field_is_named(change):
    with pytest.raises(FieldError) as caught:
        parse_connection({"base_url": "https://api.example.com", "auth": "K as bearer", "calls": CALLS, **change})
    assert caught.value.field == next(iter(change))


@pytest.mark.parametrize(
    "echo",
    [
        KEY.upper(),
        KEY[:12],
        KEY.replace("/", "\\/").replace("&", "\\u0026"),
        "".join(f"\\u{ord(x):04x}" for x in KEY),
        "".join(f"&#{ord(x)};" for x in KEY),
        "\x1b".join(KEY),
        KEY.encode().hex(),
    ],
)
def test_an_echo_in_another_form_is_hidden(echo):
    assert without_keys(f"İ got {echo} here", [KEY]) == "İ got [redacted] here"


def test_a_key_inside_base64_is_hidden_and_other_text_is_untouched():
    for prefix in ("", "a", "ab"):
        assert len(without_keys(base64.b64encode(f"{prefix}{KEY}!".encode()).decode(), [KEY])) < 20
    text = '{"next_page_token": "a%20b\\u0022", "n": 1.10}'
    assert without_keys(text, [KEY]) == text


def test_env_files_and_bodies_are_read_as_people_type_them():
    env = "A=1\r\n# B=2\nexport C = 'x # y' # why\nD=\"$A\"\nE=a#b  # note\nF=\n"
    assert parse_dotenv(env) == {"A": "1", "C": "x # y", "D": "$A", "E": "a#b", "F": ""}
    body = json_body("at: 10:30\nday: 2026-03-02\nsay: no\nv: 3.10\nn: 7\nid: '7'\ntags: [a, true]")
    expected = {"at": "10:30", "day": "2026-03-02", "say": "no", "v": "3.10", "n": 7, "id": "7", "tags": ["a", True]}
    assert json.loads(body) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="stands a file in for the system's certificates")
def test_a_python_with_no_root_certificates_uses_the_systems(home, serve, monkeypatch):
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    home.run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", "key", "-out", "root", *subject)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(home.path / "root", home.path / "key")
    connect(home, serve(tls).url.replace("http:", "https:"))
    monkeypatch.setenv("SSL_CERT_FILE", str(home.path / "none"))
    monkeypatch.setenv("SSL_CERT_DIR", str(home.path / "none"))
    with pytest.raises(AiosError, match="certificate"):
        call("me")
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(home.path / "root")])
    assert call("me").status == 200
