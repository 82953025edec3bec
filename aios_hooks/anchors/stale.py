"""The facts that were stale when last checked, so that a hook can count them without checking."""

from aios_hooks import machine
from aios_hooks.formats.hashing import short_hash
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
        machine.save_cache(path, found)


def last_seen_stale(vault: Vault, project: Project) -> dict[str, list[str]]:
    """By id, the anchors that each had then. It may since have been retired, or anchored anew."""
    return machine.load_state(_path(vault, project))


def _path(vault: Vault, project: Project) -> str:
    return f"{vault.state}/checks/stale-{short_hash(project.key, project.checkout)}"
