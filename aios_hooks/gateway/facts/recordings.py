"""Facts that were recorded more than once, as by two people. An undo takes back one recording, and not the other.

The same words make the same fact, so a note shows one bullet for both. Only git's history tells that there were two.
"""

from typing import NamedTuple

from aios_hooks.formats.fact import Fact
from aios_hooks.formats.splice import add_fact
from aios_hooks.formats.text import decode
from aios_hooks.gateway.facts.known import facts_of
from aios_hooks.gateway.facts.states import retire
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.vault import layout
from aios_hooks.vault.facts import parse_note
from aios_hooks.vault.log import log_events

UNDO = "Undo: "
KEEP = "Keep what another person recorded too"


class _Change(NamedTuple):
    commit: str
    email: str
    subject: str


def log_second_recording(transaction: Transaction, path: str, fact_id: str) -> None:
    """Log that this person has now recorded a fact too, if so far only others had."""
    git = transaction.git
    if not git.run("remote"):
        return
    scope = layout.area_and_scope(path)[1]
    recorders = {
        change.email for change in _changes(git, path, fact_id, "HEAD") + _seconds(git, scope, fact_id, "HEAD")
    }
    own_email = git.call("config", "user.email")[1].decode(errors="replace").strip()
    if recorders and own_email and own_email not in recorders:
        transaction.log(scope, "second", fact_id)


def keep_others_facts(transaction: Transaction, having: str, lacking: str, since: str) -> list[str]:
    """Put back each fact that commit `having` has and `lacking` has not, if it was recorded apart from commit `since`.

    Returns their ids.
    """
    git = transaction.git
    kept = []
    for path in git.run("diff-tree", "-r", "-z", "--name-only", having, lacking).split("\0"):
        if layout.area_and_scope(path)[0] not in ("Projects", "Context", "Learnings") or not path.endswith(".md"):
            continue
        settled = {fact.id for fact in facts_at(git, lacking, path) + facts_of(transaction, path)}
        for fact in facts_at(git, having, path):
            if fact.id not in settled and _is_recorded_apart(transaction, fact, since):
                _put_back(transaction, fact)
                kept.append(fact.id)
    return kept


def keep_facts_across_undos(transaction: Transaction, shared: str) -> None:
    """After a merge: an undo on one side, since the commit that both `shared`, knew nothing of the other side."""
    unshared = f"{shared}..HEAD" if shared else "HEAD"
    listing = transaction.git.call("rev-list", "--min-parents=1", "--no-merges", f"--grep=^{UNDO}", unshared, "--")[1]
    for undo in listing.decode().split():
        keep_others_facts(transaction, having=f"{undo}^", lacking=undo, since=undo)


def _is_recorded_apart(transaction: Transaction, fact: Fact, since: str) -> bool:
    git = transaction.git
    scope = layout.area_and_scope(fact.path)[1]
    changes = _changes(git, fact.path, fact.id, f"{since}..HEAD")
    seconds = _seconds(git, scope, fact.id, f"{since}..HEAD")
    if not changes and not seconds:
        return False
    undone = {event.subject for event in log_events(transaction.vault, scope) if event.action == "undo"}
    recordings = sum(change.commit[:7] not in undone for change in seconds)
    for change in changes:
        if change.commit[:7] in undone:
            continue
        if not any(each.id == fact.id for each in facts_at(git, change.commit, fact.path)):
            return False  # someone took it out on purpose
        recordings += 1
    return recordings > 0


def _put_back(transaction: Transaction, fact: Fact) -> None:
    """If it is a correction, the undo has brought back the fact that it corrects, which goes to the archive again."""
    if fact.is_current:
        for old in parse_note(transaction.read(fact.path), fact.path).facts:
            if old.id == fact.replaces:
                retire(transaction, old, fact)
    transaction.write(fact.path, add_fact(transaction.read(fact.path), fact.path, fact))


def _changes(git: VaultGit, path: str, fact_id: str, commits: str) -> list[_Change]:
    """The commits that put the fact into its note or took it out, other than by an undo."""
    return _log(git, f"-S^{fact_id}", commits, "--", path)


def _seconds(git: VaultGit, scope: str, fact_id: str, commits: str) -> list[_Change]:
    return _log(git, f"-S second {fact_id}", "--diff-filter=AM", commits, "--", f"AIOS/Log/{scope}")


def _log(git: VaultGit, *args: str) -> list[_Change]:
    lines = git.run("log", "--full-history", "--no-merges", "--no-textconv", "-z", "--format=%H%n%ae%n%s", *args)
    changes = [_Change(*record.split("\n", 2)) for record in lines.split("\0") if record]
    return [change for change in changes if not change.subject.startswith((UNDO, KEEP))]


def facts_at(git: VaultGit, commit: str, path: str) -> list[Fact]:
    return parse_note(decode(git.file_at(commit, path) or b"", path), path).facts
