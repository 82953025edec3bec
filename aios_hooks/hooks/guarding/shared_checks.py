"""The checks that arrive with a repo's shared facts. Anyone may have written one, so it only reminds until accepted.

A verdict is this machine's, and is on the very pattern: a check that the repo changes goes back to reminding.
"""

import os

from aios_hooks import machine
from aios_hooks.guard.forbidden.check import Check
from aios_hooks.vault.cache import file_stamp
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from aios_hooks.formats.fact import Fact
    from aios_hooks.vault.layout import Project


def shared_checks(vault: Vault, project: "Project") -> list[Check]:
    """The repo's checks that the user has not rejected. Every tool call asks, so the answer comes from a cache."""
    cache = vault.cache("shared-checks", project.checkout)
    cached = cache.load()
    if not cached or any(file_stamp(path) != stamp for path, stamp in cached["stamps"].items()):
        cached = _read_checks(vault, project)
        cache.save(cached)
    return [Check(**fields) for fields in cached["checks"]]


def verdict_on(vault: Vault, project: "Project", fact: "Fact") -> str:
    """The user's verdict on a shared fact's check: `accept`, `reject`, or empty for none yet."""
    return str(machine.load_state(_verdicts_path(vault)).get(_key(project, fact), ""))


def record_verdict(vault: Vault, project: "Project", fact: "Fact", verdict: str) -> None:
    path = _verdicts_path(vault)
    machine.save_state(path, {**machine.load_state(path), _key(project, fact): verdict})


def _read_checks(vault: Vault, project: "Project") -> "dict[str, Any]":
    """The checks, and the stamp of each file that they depend on."""
    from aios_hooks.instructions.files import NAMES
    from aios_hooks.instructions.outdated import Outdated
    from aios_hooks.instructions.shared import read_shared_facts

    last_check = Outdated(vault, project.checkout)
    files = list(dict.fromkeys([*NAMES, *last_check.files]))
    sources = [last_check.cache_path, _verdicts_path(vault), *(os.path.join(project.checkout, x) for x in files)]
    stamps = {path: file_stamp(path) for path in sources}
    checks = {}
    for fact in read_shared_facts(project.checkout, files):
        if fact.has_check and (verdict := verdict_on(vault, project, fact)) != "reject":
            from aios_hooks.guard.forbidden.from_vault import check_of

            fact.check_is_proposed = verdict != "accept"
            checks[_key(project, fact)] = vars(check_of(fact))  # a symlink may give one file two names
    return {"stamps": stamps, "checks": list(checks.values())}


def _key(project: "Project", fact: "Fact") -> str:
    return repr((project.key, fact.id, fact.text, fact.under, fact.forbid_command, fact.forbid_text))


def _verdicts_path(vault: Vault) -> str:
    return f"{vault.state}/shared-checks"
