"""The memory loop, played in the throwaway HOME that `install.py --demo` makes.

Only the agent is acted. The hooks are the ones that `aios wire` registered, called as Claude Code calls them.
"""

import json
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from aios_hooks import machine
from aios_hooks.clients import claude
from aios_hooks.errors import AiosError
from aios_hooks.setup.wiring.hook_entries import registered
from aios_hooks.vault.vault import find_vault

_REQUEST = "Retry failed card charges. Remember that the payment API allows only 3 tries a minute."
_DESTRUCTIVE = "git reset --hard"


class _AgentSession:
    def __init__(self, repo: Path, name: str) -> None:
        self._repo, self._name = repo, name
        self._transcript = repo.parent / f"{name}.jsonl"

    def fire(self, event: str, **fields: object) -> dict[str, Any]:
        payload = {"session_id": self._name, "transcript_path": str(self._transcript), "cwd": str(self._repo)}
        stdin = json.dumps({**payload, "hook_event_name": event, **fields})
        entries = dict(registered((self._repo / claude.SETTINGS).read_text("utf-8"), claude.SETTINGS))
        reply = json.loads(_run(self._repo, "sh", "-c", entries[event], stdin=stdin) or "{}")
        return {**reply, **reply.get("hookSpecificOutput", {})}

    def start(self) -> dict[str, Any]:
        return self.fire("SessionStart", source="startup")

    def hear(self, prompt: str) -> None:
        record = {"type": "user", "promptSource": "typed", "message": {"role": "user", "content": prompt}}
        self._transcript.write_text(json.dumps(record) + "\n", "utf-8")


def play(repo: Path) -> None:
    repo.mkdir()
    _run(repo, "git", "init", "--quiet", "--initial-branch=main")
    _commit(repo, "TRIES = 1\n", "Charge cards at checkout")

    _step("1. Make a vault, and wire a repo to it")
    _show("$ aios init", _run(repo, "aios", "init"))
    _show("$ aios wire .", _run(repo, "aios", "wire", ".").partition("\n\n")[0])

    _step("2. An agent session starts, and does some work")
    first = _AgentSession(repo, "first")
    _show(first.start()["systemMessage"], f"You:   {_REQUEST}")
    first.hear(_REQUEST)
    _commit(repo, "TRIES = 3\n", "Retry failed card charges")
    _show('Agent: git commit -m "Retry failed card charges"')

    _step("3. Its turn ends, and the Stop hook leaves a digest")
    first.fire("Stop", last_assistant_message="A failed charge is now tried three times.")
    for digest in Path(find_vault().root).glob("AIOS/Queue/*/*/*.md"):
        _show(digest.read_text("utf-8").rpartition("---\n")[2])

    _step("4. Ingest turns the digest into the project's note, without a model")
    _show("$ aios ingest", _run(repo, "aios", "ingest"))

    _step("5. The next agent session starts, and is told")
    second = _AgentSession(repo, "second")
    reply = second.start()
    _show(reply["systemMessage"], "", reply["additionalContext"])

    _step("6. The agent reaches for a destructive command, which is judged and never run")
    (repo / "checkout.py").write_text("TRIES = 3\nWAIT_SECONDS = 20\n", "utf-8")
    verdict = second.fire("PreToolUse", tool_name="Bash", tool_input={"command": _DESTRUCTIVE})
    _show(f"Agent: {_DESTRUCTIVE}", verdict["permissionDecisionReason"])


def _commit(repo: Path, code: str, subject: str) -> None:
    (repo / "checkout.py").write_text(code, "utf-8")
    _run(repo, "git", "add", "checkout.py")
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
