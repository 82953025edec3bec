"""How to take a fact's words out of git history. AIOS prepares it, and leaves the rewriting to the user."""

import shlex

from aios_hooks import machine
from aios_hooks.errors import UsageError
from aios_hooks.formats.cues import read_cues
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.literal import to_markdown
from aios_hooks.formats.markup import escape
from aios_hooks.formats.text import BOM
from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Forget, Outcome
from aios_hooks.gateway.store.transaction import locked
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.gateway.traces import drop_from_this_machine, wordings_of
from aios_hooks.recall.precedents.precedent import is_precedent_id
from aios_hooks.vault import layout
from aios_hooks.vault.fact_texts import fact_notes
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_OTHER_CLONES = "Every other machine must sync before, and clone anew after. The host may keep old commits for a time."


def forget_for_purge(vault: Vault, caller: Caller, project: Project, forget: Forget) -> tuple[Outcome, list[str]]:
    """A fact that was corrected needs no forgetting, and its old words can be purged all the same."""
    if is_precedent_id(forget.id):
        raise UsageError("--purge takes a fact's id. Forget the precedent without it, and edit or delete its digest.")
    fact = next(x for x in read_facts(vault, project, everything=True, problems=[]) if x.id == forget.id)
    outcome = Outcome("unchanged", fact.id, fact.path) if fact.retired else submit(vault, caller, project, forget)
    wordings = wordings_of(vault, project.scope, fact)
    drop_from_this_machine(vault, project.scope, wordings)
    note = next(path for path in fact_notes(vault, project) if fact.path in (path, layout.retired_note(path)))
    return outcome, _steps(vault, _spellings(fact, wordings), note, fact.id)


def _spellings(fact: Fact, wordings: list[str]) -> set[str]:
    """Each way in which a file may hold these wordings. The user's own turn, in a digest, may lack the capital."""
    spellings = {fact.attrs["quote"]} if fact.quote else set()
    for words in wordings:
        for each in (words, words[0].lower() + words[1:]):
            spellings |= {each, escape(each), escape(each, links=False), to_markdown(each)}
    return spellings


def _cue_rows(git: VaultGit, vault: Vault, note: str, fact_id: str) -> list[str]:
    """Each line that has held a fact's cues, which tell what it said. Longest first, as one may begin another."""
    path = vault.spelled(layout.cues_file(note))
    changes = git.call(
        "log", "--all", "--full-history", "-m", "-p", "--no-ext-diff", "--no-color", "--format=", "--", path
    )[1]
    added = {line[1:].strip(f"{BOM} \r") for line in changes.decode("utf-8", "replace").split("\n") if line[:1] == "+"}
    return sorted((line for line in added if fact_id in read_cues(line)), key=lambda line: (-len(line), line))


def _steps(vault: Vault, spellings: set[str], note: str, fact_id: str) -> list[str]:
    """Lines for the user, in which each command is indented."""
    with locked(vault) as git:
        listing = git.git_dir / "aios" / "purge"
        rules = "".join(f"literal:{form}==>[purged]\n" for form in sorted(spellings, key=lambda x: (-len(x), x)))
        rules = "".join(f"literal:{row}==># [purged]\n" for row in _cue_rows(git, vault, note, fact_id)) + rules
        machine.write_atomically(str(listing), rules.encode())
        patterns = [word for form in spellings for word in ("-e", form)]
        files = git.call("grep", "-lzF", "--untracked", *patterns)[1].decode("utf-8", "replace").split("\0")[:-1]
        remote = next(iter(git.run("remote").split()), "")
    file = shlex.quote(str(listing))
    steps = [f"cd {shlex.quote(vault.root)}"]
    if remote:
        steps += ["aios sync", f"url=$(git remote get-url {shlex.quote(remote)})"]  # filter-repo drops the remote
        steps.append('to=$(git config "branch.$(git branch --show-current).merge") old=$(git rev-parse "@{upstream}")')
    else:
        steps.append('git add --all && git commit --quiet --allow-empty --message "Before a purge"')
    steps += [f"git filter-repo --force --replace-text {file} --replace-message {file}", f"rm {file}"]
    if remote:
        steps += ['git push --force-with-lease="$to:$old" "$url" "HEAD:$to"', 'aios sync --remote "$url"']
    return [
        f"Its words are still in git history, and in: {', '.join(files) or 'no file'}.",
        "To replace them everywhere, install git-filter-repo and run these. They rewrite history for good.",
        *(f"  {step}" for step in [*steps, "aios rebuild"]),
        f"To reach other wordings too, first add a line for each to {listing}.",
        *([_OTHER_CLONES] if remote else []),
        "Your agent client's own transcripts may hold them too. If it was a secret, change the secret.",
    ]
