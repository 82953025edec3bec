"""A new project's first memory, from its latest commits."""

import re

from aios_hooks.capture.excerpts import commit_entries
from aios_hooks.formats.clock import instant
from aios_hooks.formats.digest import Turn
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.queue import recent_work, rules
from aios_hooks.ingest.queue.proposals import Ingested, apply_proposals, unsaid_by_repo
from aios_hooks.repo.activity import Commit
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.repo.git import git
from aios_hooks.vault.layout import Project

_COMMITS = 50
_BOT = re.compile(r"\bbot\b|dependabot|renovate|github-actions", re.IGNORECASE)


def seed(transaction: Transaction, project: Project) -> int:
    """Fill a new project's note from its latest commits, and return how many were read."""
    if not checkout_at(project.checkout):
        return 0
    options = ("-z", "--no-merges", f"-n{_COMMITS}", "--format=%at%x1f%an%x1f%ae%x1f%h%x1f%s%x1f%b")
    screen = transaction.screen(project.scope)
    me = {(git(project.checkout, "config", f"user.{key}") or "").strip().casefold() for key in ("name", "email")} - {""}
    turns, own = [], []
    for row in reversed((git(project.checkout, "log", *options, "HEAD", "--", timeout=30) or "").split("\0")):
        if not re.match(r"\d+\x1f", row):
            continue
        seconds, name, email, sha, subject, body = row.split("\x1f", 5)
        if _BOT.search(f"{name} {email}"):
            continue
        turns.append(Turn(sha, instant(int(seconds)), "", commit_entries(screen, [Commit(sha, subject, body)])))
        if me & {name.casefold(), email.casefold()}:
            own.append(turns[-1])
    recent_work.record(transaction, project, own)  # it is shown as where the user left off
    proposals = rules.lift_sessions(transaction, project, [[turn] for turn in turns])
    apply_proposals(transaction, project, unsaid_by_repo(project, proposals), Ingested(project.key))
    return len(turns)
