"""Scenarios of what AIOS writes with no command from the user: imports, learning, tickets and snapshots."""

import json
import time
from unittest import mock

from aios_hooks.gateway.operations import Append, Correct
from aios_hooks.gateway.tickets import ticket_for
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from tests.faults.forked import run_hook, run_json
from tests.faults.scenarios import BYSTANDER, Ingest, Scenario, memory_of
from tests.ingest.test_client_memory import memory_folder

WORK = "def invoice(customer, lines):\n    return sum(line.price for line in lines)\n"


def past_session(repo, *prompts):
    """Leave a transcript where Claude Code keeps those of the repo."""
    session = repo.session(start=False)
    session.transcript = memory_folder(repo).with_name(f"{session.id}.jsonl")
    for minute, prompt in enumerate(prompts):
        known = {"cwd": str(repo.path), "sessionId": session.id, "timestamp": f"2026-01-01T10:{minute:02}:00Z"}
        session.record("user", prompt, promptSource="typed", **known)
        session.record("assistant", [{"type": "text", "text": "Invoices are now summed in cents."}], **known)


class InSteps(Scenario):
    """A command that makes several commits. A part of it may stand, so long as running it again gives the whole."""

    def another_command(self):
        self.aios("log", BYSTANDER)


class Import(InSteps):
    def prepare(self):
        other = self.home.repo("other")
        past_session(other, "Remember that staging resets on Mondays", "Now tidy the parser for the invoices")
        (memory_folder(other) / "MEMORY.md").write_text("- Builds need Java\n")
        self.argv = ("wire", other.path)

    def recover(self, *, retry):
        if not retry:
            self.another_command()
        self.command()
        self.aios("learn", "main/other")  # as the next session's start does
        assert memory_of(self.home.vault) == self.after
        facts = " ".join(text for status, text in self.after if status == "current")
        assert "need Java" in facts and "resets on Mondays" in facts


class ClientMemory(Scenario):
    argv = ("learn", "main/app")

    def prepare(self):
        self.notes = memory_folder(self.repo) / "MEMORY.md"
        self.notes.write_text("- Builds need Java 17\n- Ports start at 9000\n- Logs rotate weekly\n")
        self.command()
        self.notes.write_text("- Builds need Java 21\n- Ports start at 9000\n- Fonts come from the image\n")

    def recover(self, *, retry):
        super().recover(retry=retry)
        self.notes.unlink()
        self.command()
        assert [text for status, text in memory_of(self.home.vault) if status == "current"] == ["The pool caps at 20."]


class Learn(InSteps, Ingest):
    argv = ("learn", "main/app")


class Distil(InSteps):
    argv = ("distil", "main/app")
    commits_when_run_again = False

    def prepare(self):
        said = "Please never squash merges in this repo"
        self.work(said)
        self.aios("learn", "main/app")
        rule = {"op": "append", "kind": "rule", "text": "Never squash merges.", "evidence": said}
        model = self.home.path / "model"
        model.write_text(f"#!/bin/sh\ncat >/dev/null\necho '{json.dumps({'operations': [rule]})}'\n")
        model.chmod(0o755)
        self.aios("engine", "command", "--command", model, "--auto")

    def recover(self, *, retry):
        super().recover(retry=retry)
        assert ("current", "Never squash merges.") in self.after


class Spool(InSteps):
    """The hook that takes tickets from the checkout. The command that it would detach is run in the open."""

    argv = ("hook", "prompt")

    def prepare(self):
        self.session = self.repo.session(start=False)
        self.stdin = self.session.payload("UserPromptSubmit", prompt="Go on")
        changes = [Append(text="Deploys need the VPN."), Correct(id=self.known, text="The pool caps at 40.")]
        with mock.patch.dict("os.environ", self.home.env, clear=True):
            for number, change in enumerate(changes):
                ticket = ticket_for(Vault(str(self.home.vault)), Project("main", "app"), change, again=False)
                self.repo.write(f".aios-pending/{number}", ticket)

    def take_tickets(self, **options):
        with mock.patch("aios_hooks.background.spawn.start_detached"):
            return self.aios(*Spool.argv, stdin=self.stdin, **options)

    command = take_tickets

    def recover(self, *, retry):
        if not retry:
            self.another_command()
        self.take_tickets()
        self.aios("apply-tickets")
        assert memory_of(self.home.vault) == {
            ("current", "Deploys need the VPN."): 1,
            ("current", "The pool caps at 40."): 1,
            ("superseded", "The pool caps at 20."): 1,
            **{key: number for key, number in self.before.items() if key[0] == "work"},
        }


class Tickets(Spool):
    def prepare(self):
        super().prepare()
        self.take_tickets()

    def command(self, **options):
        return self.aios("apply-tickets", **options)


class Snapshot(Scenario):
    """The hook before a call. What an earlier call lost, and what a later one loses, must both come back."""

    argv = ("hook", "pre-tool")
    commits_when_run_again = False

    def prepare(self):
        self.session = self.repo.session(start=False)
        self.repo.write("first.py", WORK)
        self.lose("first.py")
        self.repo.write("second.py", WORK.upper())
        self.stdin = self.session.payload("PreToolUse", **self.call("killed"))

    def call(self, name):
        return {"tool_name": "Bash", "tool_input": {"command": "npm run nuke"}, "tool_use_id": name}

    def lose(self, name):
        run_hook(self.session, "pre-tool", "PreToolUse", **self.call(name))
        (self.repo.path / name).unlink()
        time.sleep(0.01)  # a real hook takes longer than this to start
        run_hook(self.session, "post-tool", "PostToolUse", **self.call(name))

    def records(self):
        return run_json(self.home, "restore", "--all", cwd=self.repo.path)

    def assert_both_come_back(self):
        for record in self.records():
            self.aios("restore", record["id"])
        assert [(self.repo.path / name).read_text() for name in ("first.py", "second.py")] == [WORK, WORK.upper()]

    def recover(self, *, retry):
        self.lose("second.py")
        self.assert_both_come_back()


class Loss(Snapshot):
    """The hook after a call that lost work. The session's next call must still find the loss."""

    argv = ("hook", "post-tool")

    def prepare(self):
        super().prepare()
        run_hook(self.session, "pre-tool", "PreToolUse", **self.call("killed"))
        (self.repo.path / "second.py").unlink()
        self.stdin = self.session.payload("PostToolUse", **self.call("killed"))

    def recover(self, *, retry):
        run_hook(self.session, "pre-tool", "PreToolUse", **self.call("next"))
        run_hook(self.session, "post-tool", "PostToolUse", **self.call("next"))
        self.assert_both_come_back()


class Restore(Snapshot):
    """Over later work, which must be restorable in its turn."""

    def prepare(self):
        super().prepare()
        self.argv, self.stdin = ("restore", self.records()[0]["id"]), ""
        self.repo.write("first.py", "later = 1\n")

    def recover(self, *, retry):
        first = self.repo.path / "first.py"
        assert first.read_text() in (WORK, "later = 1\n")
        self.command()
        assert first.read_text() == WORK
        assert self.repo.git("status", "--porcelain", "--", ":!.claude") == "?? first.py\n?? second.py"
        self.aios("restore", self.records()[0]["id"])
        assert first.read_text() == "later = 1\n"


UNATTENDED = (Import, ClientMemory, Learn, Distil, Spool, Tickets, Snapshot, Loss, Restore)
