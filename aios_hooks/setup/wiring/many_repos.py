"""Finding the repos under a folder, and wiring them all. One that cannot be wired does not stop the rest."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from aios_hooks import machine
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.text import count
from aios_hooks.gateway.caller import Caller
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.setup.wiring.wire import Wiring
from aios_hooks.vault.vault import Vault

_NOT_THE_USERS = ("node_modules", "site-packages")


@dataclass
class Outcome:
    """What became of one repo."""

    repo: str
    project: str = ""
    was_wired: bool = False  # already, so that nothing had to change
    error: str = ""
    remarks: list[str] = field(default_factory=list)
    sessions: int = 0
    precedents: int = 0
    outdated: int = 0


def repos_under(vault: Vault, folder: str) -> list[str]:
    """One checkout for each repo. Hidden folders, links, and repos inside a repo are left out."""
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder. Name one that holds repos, as in `aios wire --all ~/code`.")
    top = os.path.realpath(folder)
    no_projects = (vault.root, os.path.realpath(machine.home()))
    found: dict[str, str] = {}
    for path, subfolders, _ in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if name[0] != "." and name not in _NOT_THE_USERS)
        checkout = checkout_at(path)
        if checkout and path != top:
            subfolders.clear()
        if checkout and checkout.main not in no_projects and not checkout.is_submodule:
            found.setdefault(checkout.main, path)
    if not found:
        raise AiosError(f"There is no git repo under {top}.")
    return [main if checkout_at(main) else worktree for main, worktree in found.items()]


def wire_one_of_many(repo: str, plan: Callable[[str], Wiring], caller: Caller, *, dry_run: bool) -> Outcome:
    try:
        wiring = plan(repo)
        outcome = Outcome(repo, wiring.project.key, was_wired=not wiring.diff())
        if not dry_run:
            wiring.apply(caller)
            outcome.remarks, found = wiring.cautions, wiring.findings
            outcome.sessions, outcome.precedents, outcome.outdated = found.sessions, found.precedents, found.outdated
    except (AiosError, OSError) as error:
        return Outcome(repo, error=str(error))
    return outcome


def summary(outcomes: list[Outcome], *, dry_run: bool) -> list[str]:
    """The counts, once each whatever the user has to act on, and what was found."""
    failed = [outcome for outcome in outcomes if outcome.error]
    unchanged = sum(outcome.was_wired for outcome in outcomes)
    verb = "Would wire" if dry_run else "Wired"
    parts = [f"{verb} {count(len(outcomes) - len(failed) - unchanged, 'repo')}"]
    if unchanged:
        parts.append(f"{unchanged} wired already")
    if failed:
        parts.append(f"{len(failed)} not wired")
    to_act_on = [outcome.error for outcome in failed] + [line for outcome in outcomes for line in outcome.remarks]
    return [f"{'; '.join(parts)}.", *dict.fromkeys(to_act_on), *_found_in(outcomes)]


def _found_in(outcomes: list[Outcome]) -> list[str]:
    lines = []
    sessions, precedents = sum(x.sessions for x in outcomes), sum(x.precedents for x in outcomes)
    if sessions or precedents:
        lines.append(f"Brought in {count(sessions, 'past session')}, and found {count(precedents, 'precedent')}.")
    if outdated := [f"{count(x.outdated, 'line')} in {x.project}" for x in outcomes if x.outdated]:
        lines.append(f"Instruction files are out of date: {', '.join(outdated)}. Run `aios check` there.")
    return lines
