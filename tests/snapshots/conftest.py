import itertools
import time

import pytest

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.hooks import pre_tool
from aios_hooks.hooks.guarding.undo import after_call
from aios_hooks.vault.vault import find_vault


class Agent:
    """Calls the hooks around a tool call, in this process. The command is only judged: `effect` stands for it."""

    def __init__(self, repo, session="s"):
        self.repo, self.session = repo, session
        self._ids = itertools.count()
        self.before = None

    def begin(self, tool="Bash", **tool_input):
        payload = {"session_id": self.session, "cwd": str(self.repo.path), "tool_use_id": f"call-{next(self._ids)}"}
        event = claude.parse({**payload, "tool_name": tool, "tool_input": tool_input or {"command": "npm run job"}})
        event.client = "claude"
        self.before = pre_tool.run(event, find_vault())
        return event

    def end(self, event):
        """What the user is told."""
        time.sleep(0.008)  # a real hook takes longer than this to start
        reply = after_call(event)
        return reply.notice if reply else ""

    def call(self, effect, tool="Bash", **tool_input):
        event = self.begin(tool, **tool_input)
        assert not (self.before and self.before.decision), self.before.reason
        if callable(effect):
            effect()
        else:
            self.repo.home.run("sh", "-ec", effect, cwd=self.repo.path)
        return self.end(event)

    def decision(self, command):
        self.begin(command=command)
        return self.before and self.before.decision


@pytest.fixture
def agent(repo):
    return Agent(repo)
