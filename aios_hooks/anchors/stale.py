"""The facts that were stale when last checked, so that a hook can count them without checking."""

from aios_hooks.vault.cache import Cache
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

STALE = ("changed", "missing", "moved")


def note_checks(vault: Vault, project: Project, facts: "list[Fact]", checks: dict[str, str]) -> None:
    """Remember which of the checked facts are stale. What is known of the others stays."""
    known = last_seen_stale(vault, project)
    stale = {fact_id: anchors for fact_id, anchors in known.items() if fact_id not in checks}
    for fact in facts:
        if fact.is_current and checks.get(fact.id) in STALE:
            stale[fact.id] = fact.anchor_tokens
    if stale != known:
        _cache(vault, project).save(stale)


def last_seen_stale(vault: Vault, project: Project) -> dict[str, list[str]]:
    """The anchors that each stale fact had when checked, by fact id. It may since have been retired or re-anchored."""
    return _cache(vault, project).load()


def _cache(vault: Vault, project: Project) -> Cache:
    return vault.cache("stale", project.key, project.checkout)
