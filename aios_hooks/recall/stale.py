"""The facts that were stale when last checked, so that a hook can count them without checking."""

from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault import machine
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

STALE = ("changed", "missing", "moved")


def note_checks(vault: Vault, project: Project, facts: "list[Fact]", checks: dict[str, str]) -> None:
    known = machine.load_state(path := _path(vault, project))
    found = {key: anchors for key, anchors in known.items() if key not in checks}
    found |= {x.id: x.anchor_tokens for x in facts if x.status == "current" and checks.get(x.id) in STALE}
    if found != known:
        try:
            machine.save_state(path, found)
        except OSError:
            pass  # they are only not counted


def stale_ids(vault: Vault, project: Project, note: str) -> set[str]:
    """Less those that have left `note`, the project's text, or have been anchored anew."""
    known = machine.load_state(_path(vault, project))
    lines = {
        key: note[note.rfind("\n", 0, at) + 1 : at] for key in list(known)[-200:] if (at := note.find(f"^{key}")) > 0
    }
    return {key for key, line in lines.items() if all(token in line for token in known[key])}


def _path(vault: Vault, project: Project) -> str:
    return f"{vault.state}/checks/stale-{short_hash(project.key, project.checkout)}"
