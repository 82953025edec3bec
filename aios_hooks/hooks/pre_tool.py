"""PreToolUse: the guard. It runs before every tool call, so what a rare path needs is imported on that path."""

import os

from aios_hooks.clients.event import Event, Reply, text_at
from aios_hooks.errors import AiosError
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.verdict import ASK, DENY, Verdict
from aios_hooks.hooks.account import account
from aios_hooks.hooks.guard_state import GuardState
from aios_hooks.vault.layout import Project, is_name
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.changes import Change


def run(event: Event | None, vault: Vault) -> Reply | None:
    """Unlike other hooks, this one also serves the vault itself, and a payload too large to read (no event)."""
    cwd, project = event.cwd if event else os.getcwd(), None
    try:
        project = project_at(vault, cwd)
        if not project and event and event.started_in:
            project = project_at(vault, event.started_in)
        if not is_guarded(cwd, vault, project):
            return None
        if event:
            verdict = next(filter(None, (_judge(part, vault, project) for part in event.parts or (event,))), None)
        else:
            verdict = Verdict(ASK, "unreadable", "This call cannot be checked: it is larger than 32 MB.")
    except Exception as error:
        if not (event and any(_may_touch_vault(part, vault) for part in event.parts or (event,))):
            raise
        from aios_hooks.hooks.failure import after_failure

        after_failure("pre-tool", error)
        reason = "The guard failed, so nothing is written to the vault. `aios doctor` shows why."
        verdict = Verdict(ASK if event.tool == "shell" else DENY, "vault", reason)
    if event and project:
        account("pre-tool", event, vault, project, Reply(did=verdict.decision if verdict else "passed a call"))
    if not verdict:
        return None
    from aios_hooks.hooks.stop_log import log_stop

    log_stop(verdict, event, cwd)
    return Reply(decision=verdict.decision, reason=verdict.message())


def is_guarded(cwd: str, vault: Vault, project: Project | None) -> bool:
    return project is not None or is_within(os.path.realpath(cwd), vault.root)


def scene_at(cwd: str, vault: Vault) -> Scene:
    def protect(change: "Change") -> Verdict | None:
        from aios_hooks.guard.writes import check_write

        return check_write(change, vault)

    scene = Scene(cwd, dict(os.environ))
    scene.vault, scene.protect = vault.root, protect
    return scene


def user_rules(vault: Vault, project: Project | None) -> list[dict[str, str]]:
    """The vault's rules, then the scope's, then the project's."""
    values = vault.settings()["values"]
    owners = dict.fromkeys(("", project.scope, project.key) if project else ("",))
    rules = [rule for owner in owners for rule in values.get(owner, {}).get("guard.rules", ())]
    for rule in rules:
        from aios_hooks.guard.user_rules import problem_with

        if problem := problem_with(rule):
            raise AiosError(f"A guard rule in aios.toml is wrong, so only the built-in rules apply: {problem}.")
    return rules


def _judge(event: Event, vault: Vault, project: Project | None) -> Verdict | None:
    if event.agent_type == "ingest-worker" and event.tool == "shell" and not _prints_a_brief(event.command):
        reason = (
            "An ingest worker only proposes. It may run `aios ingest --brief --project SCOPE/NAME`, with no quotes, "
            "pipe or redirection, and then replies with the plan."
        )
        return Verdict(DENY, "aios", reason)
    scene, state = scene_at(event.cwd, vault), GuardState(event, vault)
    scene.is_own = state.has_created
    try:
        scene.rules = user_rules(vault, project)
    except AiosError as error:
        from aios_hooks.hooks.failure import after_failure

        after_failure("pre-tool", error)
    if event.tool == "shell":
        from aios_hooks.guard.check import check_command

        verdict = check_command(event.command, scene)
    else:
        verdict = next(filter(None, (_judge_path(path, event, scene) for path in event.paths or (event.cwd,))), None)
    if not verdict:
        state.before_call(scene.created)
    return verdict


def _prints_a_brief(command: str) -> bool:
    """A worker reads digests, which anybody's text can reach, so it is allowed no other command."""
    start, _, name = command.strip().rpartition(" ")
    return start == "aios ingest --brief --project" and all(map(is_name, name.split("/")))


def _judge_path(path: str, event: Event, scene: Scene) -> Verdict | None:
    from aios_hooks.guard.tools import check_shown, check_written

    if event.tool in ("write", "edit") and event.paths:
        return check_written(path, event.old_text if event.tool == "edit" else None, event.new_text, scene)
    if event.tool == "search" and text_at(event.tool_input, "output_mode") not in ("count", "files_with_matches"):
        names = text_at(event.tool_input, "glob").rpartition("/")[2].strip("*")
        return check_shown(path, scene) or (check_shown(f"{path}/{names}", scene) if names[:1] != "!" else None)
    return check_shown(path, scene) if event.tool == "read" else None


def _may_touch_vault(event: Event, vault: Vault) -> bool:
    if event.tool != "shell":
        paths = (os.path.realpath(path.replace("\0", "")) for path in event.paths)
        return event.tool in ("write", "edit") and any(is_within(path, vault.root) for path in paths)
    if event.command.split()[:2] in (["aios", "doctor"], ["aios", "status"]) and len(event.command.split()) == 2:
        return False
    named = os.path.basename(vault.root) in event.command or "AIOS" in event.command
    return named or is_within(os.path.realpath(event.cwd), vault.root)
