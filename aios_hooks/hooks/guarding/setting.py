"""Setting the guard up for a place: the vault that it protects, and the user's settings for it."""

import os

from aios_hooks.errors import AiosError
from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.changes import Change
    from aios_hooks.guard.verdict import Verdict


def is_guarded(cwd: str, vault: Vault, project: Project | None) -> bool:
    return project is not None or is_within(os.path.realpath(cwd), vault.root)


def scene_at(cwd: str, vault: Vault) -> Scene:
    def protect(change: "Change") -> "Verdict | None":
        from aios_hooks.guard.writes import check_write

        return check_write(change, vault)

    scene = Scene(cwd, dict(os.environ))
    scene.vault = vault.root
    scene.protect = protect
    return scene


def user_rules(vault: Vault, project: Project | None) -> list[dict[str, str]]:
    """The `[[guard.rules]]` of the vault, then the scope's, then the project's."""
    values = vault.settings()["values"]
    owners = dict.fromkeys(("", project.scope, project.key) if project else ("",))
    rules = [rule for owner in owners for rule in values.get(owner, {}).get("guard.rules", ())]
    for rule in rules:
        from aios_hooks.guard.user_rules import problem_with

        if problem := problem_with(rule):
            raise AiosError(f"A guard rule in aios.toml is wrong, so only the built-in rules apply: {problem}.")
    return rules
