"""Side work that fails never costs a session its memory, and the user hears of it."""

import pytest

from aios_hooks.clients.event import Event
from aios_hooks.hooks import session_start
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import open_vault


@pytest.mark.parametrize(
    "step",
    [
        "os.fork",
        "aios_hooks.hooks.turns.catch_up",
        "aios_hooks.hooks.upkeep.wait_for_requests",
        "aios_hooks.capture.given.Given.add",
        "aios_hooks.background.learned.tell",
        "aios_hooks.background.ingest_runs.failure_notice",
    ],
)
def test_a_start_gives_its_context_whatever_else_fails(repo, monkeypatch, step):
    def fail(*_args, **_options):
        raise NotImplementedError

    repo.log("The pool caps at twenty.")
    repo.home.configure("[sync]\npull_at_start = true")
    if step == "os.fork":
        monkeypatch.delenv("AIOS_BACKGROUND")
    monkeypatch.setattr(step, fail)
    event = Event({})
    event.session, event.cwd, event.client, event.source = "one", str(repo.path), "claude", "startup"
    vault = open_vault()
    reply = session_start.handle(event, vault, project_at(vault, event.cwd))
    assert "pool caps at twenty" in reply.context
    assert "failed (NotImplementedError)" in reply.notice
