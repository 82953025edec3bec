"""Which project a repo becomes. Two repos share one only if they are clones of one repo, or the user says so."""

import os
import re
from dataclasses import dataclass
from itertools import count

from aios_hooks import machine
from aios_hooks.clients.registry import CLIENTS, wiring
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.markup import unescape
from aios_hooks.formats.note import Note, header_fields
from aios_hooks.formats.text import composed, one_line
from aios_hooks.gateway.routing import choose_scope
from aios_hooks.gateway.scopes import checked_name
from aios_hooks.repo.checkout import find_checkout
from aios_hooks.repo.git import git
from aios_hooks.repo.origin import origin_of
from aios_hooks.vault.layout import Project
from aios_hooks.vault.manifests import WiredRepo
from aios_hooks.vault.moved_repo import row_before_move
from aios_hooks.vault.vault import Vault


@dataclass(frozen=True)
class Repo:
    path: str  # what it is known by: its main checkout
    checkout: str  # where its wiring goes: the same, unless the repo is bare
    origin: str


def identify(vault: Vault, folder: str) -> Repo:
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder. Name the repo to wire, as in `aios wire .`.")
    checkout = find_checkout(folder)
    home = os.path.realpath(machine.home())
    if checkout and checkout.root == home:  # a dotfiles repo does not make every folder below it one project
        checkout = None
    path = checkout.main if checkout else os.path.realpath(folder)
    if path in (home, "/"):
        raise UsageError(f"{path} is not a project: its settings would apply to every repo. Name a repo.")
    if f"{path}/".startswith(f"{vault.root}/"):
        raise UsageError(f"{path} is in the vault. Name a code repo.")
    if not checkout:
        return Repo(path, path, "")
    return Repo(path, path if os.path.exists(f"{path}/.git") else checkout.root, origin_of(checkout))


def rows_at(vault: Vault, path: str) -> list[WiredRepo]:
    return [row for row in vault.repos if composed(os.path.realpath(row.path)) == composed(path)]


def moved_from(vault: Vault, repo: Repo) -> WiredRepo | None:
    """The row that the repo had at an earlier path on this machine."""
    pointers = [name for client in CLIENTS for name in wiring(client).POINTERS]
    return row_before_move(vault, repo.checkout, repo.origin, pointers)


def choose_project(vault: Vault, repo: Repo, scope: str, name: str) -> Project:
    scope = scope and choose_scope(vault, scope)
    name = name and checked_name(name, "project")
    if row := next(iter(rows_at(vault, repo.path)), None):
        if row.origin and repo.origin and row.origin != repo.origin and not name:
            raise AiosError(
                f"{repo.path} was wired as a clone of {row.origin}, and is now one of {repo.origin}. If it is the "
                f"same project, add `--project {row.name}`. If not, run `aios unwire` on it first."
            )
        if scope not in ("", row.scope) or name not in ("", row.name):
            raise AiosError(f"{repo.path} is already wired to {row.scope}/{row.name}. Run `aios unwire` on it first.")
        return Project(row.scope, row.name, repo.checkout)
    if (row := moved_from(vault, repo)) and scope in ("", row.scope) and name in ("", row.name):
        return Project(row.scope, row.name, repo.checkout)
    kin = {(x.scope, x.name) for x in vault.repos if repo.origin and repo.origin in (x.origin, x.path)}
    kin = {(s, n) for s, n in kin or _wired_elsewhere(vault, repo) if scope in ("", s) and name in ("", n)}
    if len(kin) > 1:
        raise UsageError(
            f"Clones of {repo.origin or repo.path} are wired to several projects. Choose one with --project."
        )
    if kin:
        return Project(*kin.pop(), repo.checkout)
    scope = choose_scope(vault, scope, "after the repo")
    return Project(scope, name or _own_name(vault, repo, scope), repo.checkout)


def _wired_elsewhere(vault: Vault, repo: Repo) -> set[tuple[str, str]]:
    """Where no origin can tell: the projects with no checkout here whose latest recorded commit this repo has."""
    found = set()
    for row in vault.repos:
        hosted = [origin for origin in (row.origin, repo.origin) if origin and not origin.startswith("/")]
        if len(hosted) == 2 or (project := vault.project(row.scope, row.name)).checkout:
            continue
        lines = Note(vault.read(project.note)).activity
        commits = [match for line in lines if (match := re.fullmatch(r"\S+ (.*) \(([0-9a-f]{7,})\)", line))]
        for said, sha in (match.groups() for match in commits[-1:]):
            subject = git(repo.checkout, "log", "-1", "--format=%s", sha, "--")
            if subject and one_line(subject)[:20] == unescape(said, links=False)[:20]:
                found.add((row.scope, row.name))
    return found


def _own_name(vault: Vault, repo: Repo, scope: str) -> str:
    """The project that this repo had before an `unwire`; else its folder's name, made unique."""
    taken = {row.name for row in vault.repos if row.scope == scope}
    for project in vault.projects(scope):
        fields = header_fields(vault.read_start(project.note, 8192))
        origin, path = fields.get("origin", ""), fields.get("repo", "")
        if origin == repo.origin != "" or (path == repo.path and not (origin and repo.origin)):
            return project.name
        if origin or path:
            taken.add(project.name)
    parent, base = (_slug(part) for part in repo.path.removesuffix(".git").split("/")[-2:])
    base = base or "project"
    names = (base, f"{parent}-{base}".strip("-"))
    return next(filter(lambda name: name not in taken, names), "") or next(
        name for number in count(2) if (name := f"{base}-{number}") not in taken
    )


def _slug(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", composed(name).lower())[:30].strip("._-")
