"""Reverting this clone's latest change to memory, by a new commit that leaves later edits alone."""

from difflib import SequenceMatcher

from aios_hooks.errors import AiosError
from aios_hooks.formats.cues import read_cues, with_cues
from aios_hooks.formats.text import decode, lines_of
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.facts.recordings import UNDO, keep_others_facts
from aios_hooks.gateway.store.journal import Journal
from aios_hooks.gateway.store.transaction import Transaction, locked, write
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault


def undo(vault: Vault, caller: Caller) -> str:
    """Returns what was undone, in words."""
    with locked(vault) as git:
        journal = Journal(git)
        if journal.waiting:
            raise AiosError("The last change is not committed yet, so it cannot be undone. `aios status` says why.")
        kept = (x for x in reversed(journal.undoable()) if git.call("merge-base", "--is-ancestor", x, "HEAD")[0] == 0)
        if not (commit := next(kept, "")):
            raise AiosError("There is nothing to undo.")
        subject = git.run("log", "-1", "--format=%s", commit).strip()
        staying = write(vault, caller, UNDO + subject, lambda transaction: _revert(transaction, commit, subject))
        journal.drop_undoable(commit)
    if staying:
        return f"{subject}. Someone else recorded {', '.join(staying)} too, so that stays"
    return subject


def _revert(transaction: Transaction, commit: str, subject: str) -> list[str]:
    """Returns the ids of the facts that stay."""
    git = transaction.git
    scopes = set()
    for path in filter(None, git.run("diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit).split("\0")):
        area, scope = layout.area_and_scope(path)
        scopes.add(scope)
        if area == "Log":  # the record of a change outlives it
            continue
        before, after, now = git.file_at(f"{commit}^", path), git.file_at(commit, path), transaction.read_bytes(path)
        if area == "Queue":
            if before is not None:  # beside the session's own file, which a hook may be writing
                transaction.write_bytes(f"{path[:-3].partition('+')[0]}+{commit[:6]}{len(before)}.md", before)
        elif now == after:
            transaction.write_bytes(path, before)
        elif area == "Archive" and path.split("/")[3] == "digests":
            continue  # later turns were archived beside these, which therefore stay
        elif now != before:
            texts = (decode(data or b"", path) for data in (before, after, now))
            transaction.write(path, (_reverted_cues if layout.is_cues_file(path) else _reverted)(path, commit, *texts))
    for scope in sorted(filter(None, scopes)):
        transaction.log(scope, "undo", commit[:7], subject if len(scopes - {""}) == 1 else "")
    return keep_others_facts(transaction, having=commit, lacking=f"{commit}^", since=commit)


def _reverted_cues(path: str, commit: str, before: str, after: str, now: str) -> str:
    old, new, rows = map(read_cues, (before, after, now))
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    if any(rows.get(key) not in (None, old.get(key), new.get(key)) for key in changed):
        raise AiosError(
            f"The last change ({commit[:7]}) cannot be undone: its lines in {path} were edited since. "
            "Use `aios cues --apply` or `aios forget`."
        )
    return with_cues(now, {key: old.get(key, "") for key in changed if rows.get(key) == new.get(key)})


def _reverted(path: str, commit: str, before: str, after: str, now: str) -> str:
    """Line by line, so that a bullet typed right beside ours is no conflict. Added headings stay."""
    old, new, lines = lines_of(before), lines_of(after), lines_of(now)
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        bare = [line.strip() for line in lines]
        above = next(
            (line.strip() for line in reversed(old[:old_start]) if line.strip() and line.strip() in bare), None
        )
        at = 0 if above is None else bare.index(above) + 1
        if restored := old[old_start:old_end]:
            if at and not lines[at - 1].endswith(("\n", "\r")):
                restored.insert(0, "\n")
            lines[at:at] = [line if line.endswith(("\n", "\r")) else line + "\n" for line in restored]
        for line in new[new_start:new_end]:
            if line.lstrip().startswith("- "):
                bare = [each.strip() for each in lines]
                if line.strip() not in bare:
                    raise AiosError(
                        f"The last change ({commit[:7]}) cannot be undone: its lines in {path} were edited since. "
                        "Use `aios correct` or `aios forget`."
                    )
                del lines[len(bare) - 1 - bare[::-1].index(line.strip())]
    return "".join(lines)
