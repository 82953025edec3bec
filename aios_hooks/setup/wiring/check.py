"""Testing a repo's wiring link by link, by running the registered hooks as the client would."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from aios_hooks.background import spawn
from aios_hooks.capture.session import session_key
from aios_hooks.clients.registry import DEFAULT_CLIENT, adapter, wiring
from aios_hooks.clients.settings_file import read_text
from aios_hooks.errors import AiosError
from aios_hooks.setup.launcher import entry_command, launcher_path
from aios_hooks.setup.wiring.hook_entries import missing_events
from aios_hooks.setup.wiring.repo_files import RepoFiles
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault

_REWIRE = "Run `aios wire` on the repo."


@dataclass(frozen=True)
class Link:
    name: str
    fault: str = ""  # what is wrong and how to fix it; empty when the link holds


def check_wiring(vault: Vault, folder: str, client: str = "") -> list[Link]:
    """The links of one client's wiring, or with none named, of every client that the repo is wired to."""
    if not (project := project_at(vault, folder)):
        return [Link("row", f"{os.path.realpath(folder)} is not in repo-layers.tsv. {_REWIRE}")]
    root = Path(project.checkout)
    if (root / ".git").is_file():  # a linked worktree, whose wiring is in the main checkout
        root = Path(vault.project(project.scope, project.name).checkout)
    clients = [client] if client else list(RepoFiles(vault, str(root)).clients) or [DEFAULT_CLIENT]
    links = [Link("row"), *(link for each in clients for link in _settings_links(vault, root, each))]
    links += [link for each in clients for link in _client_links(root, Path(project.checkout), each)]
    if not os.access(launcher_path(), os.X_OK):
        return [*links, Link("launcher", f"{launcher_path()} is missing or not executable. Run `aios init`.")]
    runs = [link for each in clients for link in _run_hooks(vault, project, each)]
    return [*links, Link("launcher"), *dict.fromkeys(runs)]  # each client's run ends with the same queue


def withheld_consent(client: str, root: Path) -> str:
    """Why the client would skip the repo's hooks, and what the user can do about it. Empty when it will run them."""
    try:
        return wiring(client).withheld_consent(root)
    except (AiosError, OSError) as error:
        return str(error)


def _settings_links(vault: Vault, root: Path, client: str) -> Iterator[Link]:
    """One link for each file that should hold the client's entries."""
    traits = adapter(client)
    local_only = RepoFiles(vault, str(root)).clients.get(client) and traits.LOCAL_SETTINGS
    paths = []
    if not local_only:
        paths.append(root / traits.SETTINGS)
    if traits.LOCAL_SETTINGS:
        paths.append(root / traits.LOCAL_SETTINGS)
    if user_root := wiring(client).user_root():
        paths.append(Path(user_root, traits.SETTINGS))
    rewire = _REWIRE if client == DEFAULT_CLIENT else f"Run `aios wire --client {client}` on the repo."
    for path in paths:
        try:
            missing = missing_events(read_text(path) or "", str(path), client)
            fault = f"It has no AIOS entry for {', '.join(missing)}. {rewire}" if missing else ""
        except AiosError as error:
            fault = str(error)
        yield Link(str(path).removeprefix(f"{root}/"), fault)


def _client_links(root: Path, checkout: Path, client: str) -> Iterator[Link]:
    """What the client needs beside its entries."""
    consent = "user settings" if client == DEFAULT_CLIENT else f"{client} consent"
    yield Link(consent, withheld_consent(client, root))
    if checkout != root and (fault := wiring(client).worktree_fault(checkout)):
        yield Link("worktree", fault)
    if pointers := wiring(client).POINTERS:
        pointed = any("aios:begin" in (read_text(root / name) or "") for name in pointers)
        yield Link("pointer", "" if pointed else f"Neither of {' and '.join(pointers)} names the vault. {_REWIRE}")


def _run_hooks(vault: Vault, project: Project, client: str) -> Iterator[Link]:
    """Run each hook, with state of its own so as to use up no cursor and no message meant for the user."""
    session = f"aios-check-{os.urandom(8).hex()}"
    with tempfile.TemporaryDirectory() as state:
        env = {**os.environ, "XDG_STATE_HOME": state, spawn.VARIABLE: "0"}
        env.pop("CLAUDE_ENV_FILE", None)
        try:
            for hook, (event, _, _) in adapter(client).HOOKS.items():
                payload = {
                    "session_id": session,
                    "cwd": project.checkout,
                    "hook_event_name": event,
                    "source": "startup",
                }
                name = event if client == DEFAULT_CLIENT else f"{client} {hook}"
                yield Link(name, _run_hook(hook, client, project, payload, env))
            yield _queue_link(Path(vault.path(project.queue)))
        finally:
            for path in digests.queued(vault, project):
                if session_key(session) in path:
                    os.unlink(vault.path(path))


def _queue_link(queue: Path) -> Link:
    nearest = next(path for path in (queue, *queue.parents) if path.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Link("queue")
    return Link("queue", f"Digests cannot be written in {nearest}.")


def _run_hook(hook: str, client: str, project: Project, payload: dict[str, str], env: dict[str, str]) -> str:
    log = Path(env["XDG_STATE_HOME"], "aios/hooks.log")
    log.unlink(missing_ok=True)
    try:
        done = subprocess.run(
            ["/bin/sh", "-c", entry_command(hook, client)], input=json.dumps(payload), cwd=project.checkout, env=env,
            capture_output=True, encoding="utf-8", errors="replace", timeout=20,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        return "It did not finish in 20 s."
    if done.returncode or done.stderr:
        return f"It exited {done.returncode}: {''.join(done.stderr.strip().splitlines()[-1:])} Run `aios init`."
    if log.exists():
        lines = log.read_text("utf-8").splitlines()
        return lines[-1] if len(lines) > 1 else lines[0].partition(" ")[2]
    if hook == "session-start" and f" {json.dumps(project.key)[1:-1]}" not in done.stdout:
        return f"It gave no context: the Python that {launcher_path()} names is gone. Run `aios init`."
    return ""
