"""A scratch HOME, in which AIOS, git and the registered hooks run as real processes."""

import importlib.util
import json
import os
import shlex
import subprocess
import sys
import time
import uuid
from pathlib import Path

from tests.forking import Fork

ROOT = Path(__file__).resolve().parent.parent


class Home:
    def __init__(self, path):
        self.path = Path(path).resolve()
        self.vault = self.path / "aios-vault"
        command = self.path / ".local/bin/aios"
        command.parent.mkdir(parents=True, exist_ok=True)
        code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from aios_hooks.cli.main import main; main()"
        command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -I -c {shlex.quote(code)} "$@"\n')
        command.chmod(0o755)
        (self.path / ".gitconfig").write_text(
            "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
        )
        self.env = {
            "HOME": str(self.path),
            "PATH": f"{command.parent}:{os.defpath}:/usr/local/bin:/opt/homebrew/bin",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "AIOS_BACKGROUND": "0",  # a test that wants detached commands removes this, and waits for them
        }

    def run(self, *argv, cwd=None, stdin="", env=None, code=0, timeout=120):
        """Asserts the exit code, unless `code` is None."""
        done = subprocess.run(
            [str(word) for word in argv], cwd=cwd or self.path, env={**self.env, **(env or {})}, input=stdin,
            capture_output=True, encoding="utf-8", errors="surrogateescape", timeout=timeout,
        )  # fmt: skip
        return _checked(done, code)

    def aios(self, *args, cwd=None, stdin="", env=None, code=0):
        """In a fork, which saves Python's start-up. Some variables count only at start-up, so `env` starts afresh."""
        if env:
            return self.run("aios", *args, cwd=cwd, stdin=stdin, env=env, code=code)
        return _checked(Fork(args, cwd=cwd or self.path, env=self.env, stdin=stdin).wait(), code)

    def json(self, *args, **options):
        return json.loads(self.aios(*args, "--json", **options).stdout)

    def git(self, *args, cwd=None, **options):
        """In the vault, unless `cwd` is given."""
        return self.run("git", *args, cwd=cwd or self.vault, **options).stdout.strip()

    def repo(self, name="app", *, commit=True):
        repo = Repo(self, self.path / "work" / name)
        repo.path.mkdir(parents=True)
        repo.git("init", "-q")
        if commit:
            repo.commit("Start", **{"README.md": "hello\n"})
        return repo

    def configure(self, toml):
        with (self.vault / "AIOS/Systems/aios.toml").open("a") as file:
            file.write(f"\n{toml}\n")

    def everything_stored(self):
        """Every byte that AIOS keeps: the vault's files, its git objects, and this machine's state."""
        files = [x for folder in (self.vault, self.path / ".local/state") for x in folder.rglob("*") if x.is_file()]
        objects = self.git("cat-file", "--batch-all-objects", "--batch")
        return objects + "".join(x.read_bytes().decode("utf-8", "replace") for x in files)


def _checked(done, code):
    assert code is None or done.returncode == code, f"{done.args} exited {done.returncode}\n{done.stdout}{done.stderr}"
    assert "Traceback" not in done.stderr
    return done


class Repo:
    def __init__(self, home, path):
        self.home, self.path = home, Path(path)

    def git(self, *args, **options):
        return self.home.git(*args, cwd=self.path, **options)

    def aios(self, *args, **options):
        return self.home.aios(*args, cwd=self.path, **options)

    def json(self, *args, **options):
        return self.home.json(*args, cwd=self.path, **options)

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text.encode())

    def commit(self, message, **files):
        for name, text in (files or {"work.txt": uuid.uuid4().hex}).items():
            self.write(name, text)
            self.git("add", name)
        self.git("commit", "-q", "-m", message)

    def log(self, text, *args, **options):
        return self.json("log", "-", *args, stdin=text, **options)["id"]

    def facts(self, *args):
        return [fact["text"] for fact in self.json("facts", *args)]

    @property
    def note(self):
        return self.home.vault / f"AIOS/Projects/main/{self.path.name}.md"

    def digests(self):
        return sorted((self.home.vault / "AIOS/Queue").rglob("*.md"))

    def session(self, cwd=None, *, start=True):
        session = AgentSession(self, cwd or self.path)
        if start:
            session.start()
        return session


class AgentSession:
    """Plays Claude Code: writes its transcript, and calls the hooks as `wire` registered them."""

    def __init__(self, repo, cwd):
        self.repo, self.cwd, self.id = repo, cwd, str(uuid.uuid4())
        self.transcript = repo.home.path / f"{self.id}.jsonl"
        self.context = self.notice = ""

    def command(self, event):
        groups = json.loads((self.repo.path / ".claude/settings.local.json").read_text())["hooks"][event]
        return next(hook["command"] for group in groups for hook in group["hooks"] if "aios" in hook["command"])

    def payload(self, event, **fields):
        known = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.cwd)}
        return json.dumps({**known, "hook_event_name": event, **fields})

    def hook(self, event, *, stdin=None, env=None, **fields):
        """The hook's reply, or {} for none. It must exit 0 and leave standard error empty."""
        stdin = self.payload(event, **fields) if stdin is None else stdin
        done = self.repo.home.run("sh", "-c", self.command(event), cwd=self.cwd, stdin=stdin, env=env)
        assert done.stderr == ""
        return json.loads(done.stdout or "{}")

    def start(self, source="startup", **options):
        reply = self.hook("SessionStart", source=source, **options)
        self.context = reply.get("hookSpecificOutput", {}).get("additionalContext", "")
        self.notice = reply.get("systemMessage", "")
        return self

    def record(self, role, content, **fields):
        with self.transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"type": role, "message": {"role": role, "content": content}, **fields}) + "\n")

    def say(self, text):
        self.record("user", text, promptSource="typed")

    def ran(self, command, output="", *, failed=False):
        call = uuid.uuid4().hex
        self.record("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}])
        self.record("user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}])

    def stop(self, closing="Done.", **options):
        assert self.hook("Stop", last_assistant_message=closing, **options) == {}

    def turn(self, prompt, closing="Done."):
        self.say(prompt)
        self.stop(closing)

    def end(self, **options):
        assert self.hook("SessionEnd", reason="other", **options) == {}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def real_modules(*names):
    """The names as a set, once each is known to be a module. A ban on a module that was renamed would ban nothing."""
    for name in names:
        assert importlib.util.find_spec(name), f"there is no module {name}"
    return set(names)
