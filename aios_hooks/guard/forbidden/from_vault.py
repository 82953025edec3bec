"""The checks that a project's current rules carry. Every tool call asks, so the answer comes from a cache."""

from aios_hooks.guard.forbidden.check import Check
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact


def vault_checks(vault: Vault, project: Project) -> list[Check]:
    """The checks in the project's note and in its scope's notes."""
    stamp = [file_stamp(vault.path(note)) for note in (project.note, *vault.scope_notes(project.scope))]
    cache = vault.cache("checks", project.key)
    cached = cache.load(stamp)
    if not cached:
        cached = {"checks": [vars(check) for check in _read_checks(vault, project)]}
        cache.save(cached, stamp)
    return [Check(**fields) for fields in cached["checks"]]


def check_of(fact: "Fact") -> Check:
    from aios_hooks.redact.redactor import redact

    return Check(
        fact.id,
        redact(fact.text),
        fact.date,
        command=fact.forbid_command,
        text=fact.forbid_text,
        under=fact.under.strip("/"),
        enforced=not fact.check_is_proposed,
    )


def _read_checks(vault: Vault, project: Project) -> list[Check]:
    from aios_hooks.vault.fact_texts import read_fact_notes

    checks = []
    for path, text in read_fact_notes(vault, project).items():
        if "forbid-" in text:
            from aios_hooks.formats.note import Note

            checks += [check_of(fact) for fact in Note(text, path).facts if fact.is_current and fact.has_check]
    return checks
