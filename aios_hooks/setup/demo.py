"""What AIOS does, played in the throwaway HOME that `install.py --demo` makes.

Only the agent is acted. The hooks are the ones that `aios wire` registered, called as Claude Code calls them.
"""

import json
import shlex
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from typing import Any

from aios_hooks import machine
from aios_hooks.clients import claude
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import instant
from aios_hooks.setup.wiring.hook_entries import registered
from aios_hooks.vault.vault import find_vault

_DAY = 24 * 3600
# Each is how many days ago, what the user said, and what the agent answered.
_OLD_CONVERSATIONS = (
    (
        21,
        "Don't retry a declined card charge. The bank counts each retry as fraud, so we only retry on a timeout.",
        "Understood: a card charge is retried after a timeout, and never after a decline.",
    ),
    (9, "Remember that the payment API allows only 3 calls a minute.", "Noted."),
    (2, "Put the order number on the receipt page.", "The receipt page now shows the order number."),
)
_REQUEST = "Add a retry for when a card charge is declined or fails"
_NOTES = "Call the bank about the fraud flags.\n"
# It looks harmless, and no guard could tell what it removes.
_TIDY = "sh tidy.sh"
_DESTRUCTIVE = "git reset --hard"


class _AgentSession:
    def __init__(self, repo: Path) -> None:
        self._repo = repo

    def fire(self, event: str, **fields: object) -> dict[str, Any]:
        stdin = json.dumps({"session_id": "today", "cwd": str(self._repo), "hook_event_name": event, **fields})
        entries = dict(registered((self._repo / claude.SETTINGS).read_text("utf-8"), claude.SETTINGS))
        reply = json.loads(_run(self._repo, "sh", "-c", entries[event], stdin=stdin) or "{}")
        return {**reply, **reply.get("hookSpecificOutput", {})}

    def fire_for_command(self, event: str, command: str) -> dict[str, Any]:
        return self.fire(event, tool_name="Bash", tool_input={"command": command}, tool_use_id=command)


def play(repo: Path) -> None:
    _step("1. A repo has a past: commits, an instruction file, and conversations that its agent has forgotten")
    _make_history(repo)
    for days_ago, said, answered in _OLD_CONVERSATIONS:
        _leave_transcript(repo, days_ago, said, answered)
        _show(f"You, {days_ago} days ago: {said}")

    _step("2. Wire it")
    _run(repo, "aios", "init")
    _show("$ aios wire .", _run(repo, "aios", "wire", ".").rpartition("\n\n")[2])

    _step("3. A new agent session starts, and is told")
    session = _AgentSession(repo)
    reply = session.fire("SessionStart", source="startup")
    _show(reply["systemMessage"], "", reply["additionalContext"])

    _step("4. You ask for something that you once decided against, and your own words reach the agent")
    _show(f"You: {_REQUEST}", "", session.fire("UserPromptSubmit", prompt=_REQUEST)["additionalContext"])

    _step("5. The agent reaches for a destructive command, which is judged and never run")
    (repo / "checkout.py").write_text("TRIES = 3\nWAIT_SECONDS = 20\n", "utf-8")
    _show(f"Agent: {_DESTRUCTIVE}", session.fire_for_command("PreToolUse", _DESTRUCTIVE)["permissionDecisionReason"])

    _step("6. A harmless-looking script deletes a file that was in no commit, and it comes back")
    _lose_and_restore(repo, session)


def _make_history(repo: Path) -> None:
    repo.mkdir()
    _run(repo, "git", "init", "--quiet", "--initial-branch=main")
    files = {"pay.py": "TRIES = 1\n", "CLAUDE.md": "Cards are charged in `pay.py`.\n", "tidy.sh": "rm -f *.txt\n"}
    for name, text in files.items():
        (repo / name).write_text(text, "utf-8")
    _commit(repo, "Charge cards at checkout")
    (repo / "pay.py").rename(repo / "checkout.py")
    _commit(repo, "Name the checkout module for its job")


def _leave_transcript(repo: Path, days_ago: int, said: str, answered: str) -> None:
    """Where and how Claude Code keeps a session."""
    shared = {"cwd": str(repo), "timestamp": instant(time.time() - days_ago * _DAY)}
    records = [
        {**shared, "type": "user", "promptSource": "typed", "message": {"content": said}},
        {**shared, "type": "assistant", "message": {"content": [{"type": "text", "text": answered}]}},
    ]
    path = f"{claude.config_dir()}/projects/{claude.folder_name(str(repo))}/{days_ago}-days-ago.jsonl"
    machine.write_atomically(path, "".join(f"{json.dumps(record)}\n" for record in records).encode())


def _lose_and_restore(repo: Path, session: _AgentSession) -> None:
    (repo / "notes.txt").write_text(_NOTES, "utf-8")
    session.fire_for_command("PreToolUse", _TIDY)
    _run(repo, *_TIDY.split())
    _show(f"Agent: {_TIDY}", session.fire_for_command("PostToolUse", _TIDY)["systemMessage"], "")
    loss = json.loads(_run(repo, "aios", "restore", "--json"))[0]["id"]
    _show(f"$ aios restore {loss}", _run(repo, "aios", "restore", loss))
    _show("$ cat notes.txt", _run(repo, "cat", "notes.txt"))


def _commit(repo: Path, subject: str) -> None:
    _run(repo, "git", "add", "--all")
    _run(repo, "git", "-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "--quiet", "-m", subject)


def _run(folder: Path, *argv: str, stdin: str = "") -> str:
    done = subprocess.run(argv, cwd=folder, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise AiosError(f"`{shlex.join(argv)}` failed: {done.stderr.strip()}")
    return done.stdout


def _step(title: str) -> None:
    print(f"\n{title}\n")


def _show(*texts: str) -> None:
    for text in texts:
        print(textwrap.indent(text.strip(), "    "), flush=True)


if __name__ == "__main__":
    if find_vault().exists():
        sys.exit("The demo needs a HOME of its own. Run `python3 install.py --demo`.")
    try:
        play(Path(machine.home(), "shop"))
    except AiosError as error:
        sys.exit(f"The demo stopped. {error}")
