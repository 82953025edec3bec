"""The guard's verdict on a tool call, whichever tool it is."""

import os

from aios_hooks.clients.event import Event, text_at
from aios_hooks.errors import AiosError
from aios_hooks.guard.scene import Expendable, Scene, is_within
from aios_hooks.guard.verdict import ASK, DENY, Verdict
from aios_hooks.hooks.guarding.setting import scene_at, user_rules
from aios_hooks.hooks.guarding.state import GuardState
from aios_hooks.vault.layout import Project, is_name
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.call import Call


class Judge:
    """Judges one tool call. `steps` then holds the programs that its shell commands would start."""

    def __init__(self, event: Event, vault: Vault, project: Project | None) -> None:
        self._event = event
        self._vault = vault
        self._project = project
        self.steps: list[Call] = []

    def verdict(self, expendable: Expendable | None = None) -> Verdict | None:
        """The first stop that any part of the call earns."""
        self.steps.clear()
        for part in self._event.each_part:
            if verdict := _check_ingest_worker(part) or self._check_part(part, expendable):
                return verdict
        return None

    def _check_part(self, part: Event, expendable: Expendable | None) -> Verdict | None:
        state = GuardState(part, self._vault)
        scene = scene_at(part.cwd, self._vault)
        scene.is_own = state.has_created
        scene.expendable = expendable or scene.expendable
        scene.rules = self._usable_rules()
        verdict = _check_tool(part, scene)
        self.steps += scene.calls
        if not verdict:
            state.before_call(scene.created)
        return verdict

    def _usable_rules(self) -> list[dict[str, str]]:
        try:
            return user_rules(self._vault, self._project)
        except AiosError as error:
            from aios_hooks.hooks.failure import after_failure

            after_failure("pre-tool", error)
            return []


def verdict_after_failure(event: Event, vault: Vault) -> Verdict | None:
    """When the guard itself fails, a call that may touch the vault is stopped, and any other runs."""
    if not any(_may_touch_vault(part, vault) for part in event.each_part):
        return None
    reason = "The guard failed, so nothing is written to the vault. `aios doctor` shows why."
    return Verdict(ASK if event.tool == "shell" else DENY, "vault", reason)


def _check_tool(event: Event, scene: Scene) -> Verdict | None:
    if event.runs_command:
        from aios_hooks.guard.check import check_command

        return check_command(_in_bash(event), scene)
    if event.tool == "mcp":
        from aios_hooks.guard.mcp_tools import check_mcp_tool

        return check_mcp_tool(event.tool_name, event.tool_input, scene)
    for path in event.paths or (event.cwd,):
        if verdict := _check_path(path, event, scene):
            return verdict
    return None


def _in_bash(event: Event) -> str:
    if event.tool == "shell":
        return event.command
    from aios_hooks.guard.shell.powershell import as_bash

    return as_bash(event.command)


def _check_path(path: str, event: Event, scene: Scene) -> Verdict | None:
    from aios_hooks.guard.tools import check_searched, check_shown, check_written

    if event.tool == "read":
        return check_shown(path, scene)
    if event.tool == "write" and event.paths:
        return check_written(path, None, event.new_text, scene)
    if event.tool == "edit" and event.paths:
        return check_written(path, event.old_text, event.new_text, scene)
    shows_lines = text_at(event.tool_input, "output_mode") not in ("count", "files_with_matches")
    if event.tool == "search" and shows_lines:
        return check_searched(path, text_at(event.tool_input, "glob"), scene)
    return None


def _check_ingest_worker(event: Event) -> Verdict | None:
    """A worker reads digests, which anybody's text can reach, so it is allowed one command and no other."""
    if event.agent_type != "ingest-worker" or not event.runs_command:
        return None
    start, _, name = event.command.strip().rpartition(" ")
    if start == "aios ingest --brief --project" and all(map(is_name, name.split("/"))):
        return None
    reason = (
        "An ingest worker only proposes. It may run `aios ingest --brief --project SCOPE/NAME`, with no quotes, "
        "pipe or redirection, and then replies with the plan."
    )
    return Verdict(DENY, "aios", reason)


def _may_touch_vault(event: Event, vault: Vault) -> bool:
    if not event.runs_command:
        paths = (os.path.realpath(path.replace("\0", "")) for path in event.paths)
        return event.writes_file and any(is_within(path, vault.root) for path in paths)
    if event.command.split() in (["aios", "doctor"], ["aios", "status"]):
        return False
    is_named = os.path.basename(vault.root) in event.command or "AIOS" in event.command
    return is_named or is_within(os.path.realpath(event.cwd), vault.root)
