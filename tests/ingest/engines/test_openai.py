import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from aios_hooks.background import ingest_runs
from aios_hooks.ingest.engines.choice import choose
from aios_hooks.vault.vault import open_vault
from tests.ingest.engines.test_engines import ingest


def completion(tokens=70, finish="stop", **message):
    choice = {"message": message or {"content": "operations: []"}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": tokens}}


def length_of(body):
    return sum(len(message["content"]) for message in body["messages"])


@pytest.fixture
def endpoint(bench, monkeypatch):
    """A chat endpoint that gives its `replies` in turn, each a status and a body. A body of None never ends.

    After those, it replies with what `answer` makes of the request.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.seen.append((self.path, self.headers["authorization"], body))
            status, reply = server.replies.pop(0) if server.replies else server.answer(body)
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            while reply is None and not done.is_set():
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    server, done = HTTPServer(("127.0.0.1", 0), Handler), threading.Event()
    server.seen, server.replies = [], []
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("MY_KEY", os.urandom(6).hex())
    choose("openai", url=f"http://127.0.0.1:{server.server_port}/v1/", model="small", key_variable="MY_KEY")
    bench.queue("closing: Exports time out.")
    yield server
    done.set()
    server.shutdown()
    server.server_close()


def test_openai_adapts_to_what_the_server_takes_and_counts_tokens(bench, endpoint):
    plan = {"operations": [{"op": "append", "text": "Exports time out.", "evidence": "Exports time out", "id": None}]}
    usage = {"prompt_tokens": 70, "completion_tokens": 7}
    endpoint.replies = [
        (400, {"error": {"message": "Use max_completion_tokens"}}),
        (400, {"error": "response_format is not supported"}),
        (200, {"choices": [{"message": {"content": json.dumps(plan)}}], "usage": usage}),
    ]
    assert ingest().ok
    path, key, body = endpoint.seen[-1]
    assert (path, key) == ("/v1/chat/completions", f"Bearer {os.environ['MY_KEY']}")
    assert set(body) == {"model", "messages", "max_completion_tokens"}
    assert (bench.texts(), ingest_runs.last_run(open_vault()).tokens) == (["Exports time out."], 77)


def test_openai_fails_clearly_follows_no_redirect_and_stores_no_key(bench, endpoint):
    key = os.environ["MY_KEY"]
    endpoint.replies = [(401, {"error": {"message": f"Wrong: {key}"}}), (302, {}), (200, []), (200, None)]
    for cause in ("answered 401", "answered 302", "not answer with a chat completion"):
        assert cause in ingest().failures[0]
    assert "max_seconds" in ingest(seconds=1).failures[0]
    assert key not in bench.home.everything_stored()


@pytest.mark.parametrize(
    "too_long",
    [
        completion(tokens=4096),
        completion(tokens=2050),
        completion(finish="length", content="operations:"),
        (400, {"error": {"message": "The request exceeds the available context size."}}),
    ],
)
def test_a_brief_that_the_model_cannot_take_in_is_split_and_every_turn_is_read(bench, endpoint, too_long):
    for number in range(12):
        bench.queue(f"user: Task {number}. " + "Some words about the export of rows. " * 40)
    endpoint.answer = lambda body: too_long if length_of(body) > 14_000 else completion(length_of(body) // 4)
    report = ingest()
    assert report.ok and "briefs were cut" in report.notes[0]
    read = json.dumps([body for _, _, body in endpoint.seen if length_of(body) <= 14_000])
    assert all(f"Task {number}. " in read for number in range(12))
    assert bench.repo.digests() == []


def test_a_model_that_can_read_no_brief_consumes_no_digest(bench, endpoint):
    endpoint.answer = lambda _: completion(tokens=512)
    assert "OLLAMA_CONTEXT_LENGTH" in ingest().failures[0]
    assert len(bench.repo.digests()) == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(completion(refusal="I cannot help."), "I cannot help."), (completion(finish="content_filter"), "filter")],
)
def test_a_declined_batch_is_asked_for_once_and_set_aside(bench, endpoint, reply, cause):
    endpoint.answer = lambda _: reply
    assert cause in ingest().failures[0]
    assert "set aside" in ingest().notes[0]
    assert (len(endpoint.seen), len(bench.repo.digests())) == (1, 1)


def test_a_rate_limit_is_waited_out_and_a_low_output_cap_is_accepted(bench, endpoint):
    endpoint.replies = [
        (429, {"error": {"message": "Slow down."}}),
        (400, {"error": {"message": "max_tokens is too large: 8000. This model supports at most 4096."}}),
        completion(),
    ]
    assert ingest().ok
    assert set(endpoint.seen[-1][2]) == {"model", "messages", "response_format"}


def test_a_key_for_another_service_is_not_sent(bench, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
    choose("openai", url=f"http://127.0.0.1:{endpoint.server_port}/v1", model="small")
    endpoint.replies = [completion()]
    assert ingest().ok
    assert "another" not in endpoint.seen[0][1]
