"""From a folder, a name or a hint to one project. It never guesses, and knows nothing of rights."""

import os

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.text import composed, first_few
from aios_hooks.gateway.hints import matching
from aios_hooks.gateway.store.recovery import recovered
from aios_hooks.recall.precedents.precedent import is_precedent_id
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault


def route(vault: Vault, folder: str, scope: str = "", project: str = "") -> Project:
    """The project named, else the one wired at `folder`, else a whole scope. `project` may be `scope/name`."""
    here = project_at(vault, folder)
    scope, name = composed(scope).lower(), composed(project).lower()
    if "/" in name:
        prefix, _, name = name.partition("/")
        if scope not in ("", prefix):
            raise UsageError(f"--scope {scope} and --project {project} name different scopes.")
        scope = prefix
    if scope:
        scope = choose_scope(vault, scope)
    elif here:
        scope = here.scope
    if here and here.scope == scope and name in ("", here.name):
        return here
    if not name:
        return Project(choose_scope(vault, scope))
    return _project_named(vault.projects(scope), name, project)


def _project_named(known: list[Project], name: str, as_typed: str) -> Project:
    found = [each for each in known if each.name.lower() == name]
    if len(found) > 1:
        raise UsageError(f"{name} could be {' or '.join(each.key for each in found)}. Add --scope.")
    if not found:
        advice = "Run"
        if known:
            advice = f"Choose from {', '.join(each.key for each in known[:20])}, or run"
        raise UsageError(f"There is no project {as_typed!r}. {advice} `aios wire REPO` to add one.")
    return found[0]


def route_among(vault: Vault, wanted: str, places: list[Project], readable: list[Project]) -> Project | None:
    """The one of `places` that `wanted` means, as a repo's path, a `scope/project` or a hint. None if it means none.

    Nothing outside `places` can change the answer. Only the `readable` ones are matched loosely, or by their subject.
    """
    wanted = composed(wanted).strip()
    if wanted.startswith(("/", "~/", "./", "../")) or wanted == ".":
        return _wired_among(vault, wanted, places)
    if "/" in wanted:
        found = [place for place in places if place.key.lower() == wanted.lower().removesuffix("/")]
    else:
        found = matching(vault, wanted, places, readable)
    if len(found) > 1:
        raise UsageError(f"That could be more than one project. Name one of: {choices(found)}.")
    return found[0] if found else None


def _wired_among(vault: Vault, path: str, places: list[Project]) -> Project | None:
    if not path.isprintable():
        return None
    project = project_at(vault, os.path.abspath(os.path.expanduser(path)))
    if project and any(place.key == project.key for place in places):
        return project
    return None


def choices(places: list[Project]) -> str:
    """A scope ends in a slash, which tells it from a project of the same name."""
    names = [f"{place.scope}/{place.name}" for place in places]
    return first_few(names, 20)


def choose_scope(vault: Vault, scope: str, how: str = "with --scope") -> str:
    names = [each.name for each in vault.scopes]
    if (scope := composed(scope).lower()) in names:
        return scope
    if scope:
        raise UsageError(f"There is no scope {scope!r}. Choose from {', '.join(names)}, or run `aios scope add`.")
    if not names:
        raise AiosError("The vault has no scope. Add one with `aios scope add main`.")
    if len(names) > 1:
        raise UsageError(f"The vault has several scopes. Name one {how}: {', '.join(names)}.")
    return names[0]


def require_project(project: Project) -> Project:
    if not project.name:
        raise UsageError("This folder is not a wired repo. Run `aios wire .`, or name a project with --project.")
    return project


def route_precedent(vault: Vault, folder: str, precedent_id: str, scope: str = "", project: str = "") -> Project:
    """The project that a precedent belongs to: the one at hand, or outside a wired repo any."""
    from aios_hooks.recall.precedents.explaining import find_precedent

    first = _place_at_hand(vault, folder, scope, project) or Project("")
    for place in [first] if first.name else vault.projects(first.scope):
        if find_precedent(vault, place, precedent_id):
            return place
    raise AiosError(f"No precedent in {first.key or 'the vault'} has the id {precedent_id!r}.")


def route_fact(vault: Vault, folder: str, fact_id: str, scope: str = "", project: str = "") -> Project:
    """Where a fact lives. An id names it well enough within the scope at hand, or anywhere outside a wired repo."""
    vault = recovered(vault)
    if is_precedent_id(fact_id.strip()):
        return route_precedent(vault, folder, fact_id.strip(), scope, project)
    first = _place_at_hand(vault, folder, scope, project)
    places = [first] if first else []
    if not project:
        for name in [first.scope] if first else [each.name for each in vault.scopes]:
            places += [*vault.projects(name), Project(name)]
    wanted = fact_id.strip().removeprefix("^")
    unreadable: list[str] = []
    for place in places:
        if any(fact.id == wanted for fact in read_facts(vault, place, everything=True, problems=unreadable)):
            return place
    searched = "the vault"
    if first:
        searched = first.key if project else first.scope
    hint = "`aios facts` lists the ids."
    if unreadable:
        hint = f"It may be in a note that cannot be read: {unreadable[0]}"
    raise AiosError(f"No fact in {searched} has the id {wanted[:40]!r}. {hint}")


def _place_at_hand(vault: Vault, folder: str, scope: str, project: str) -> Project | None:
    """As `route`, but None when nothing is named and the folder is not wired."""
    if scope or project or project_at(vault, folder):
        return route(vault, folder, scope, project)
    return None
