"""PreToolUse: the guard. It runs before every tool call, so what a rare path needs is imported on that path."""

import os

from aios_hooks.clients.event import Event, Reply
from aios_hooks.guard.verdict import ASK, Verdict, listed
from aios_hooks.hooks.account import account
from aios_hooks.hooks.guarding.judging import Judge, verdict_after_failure
from aios_hooks.hooks.guarding.rules import hold_to_rules
from aios_hooks.hooks.guarding.setting import is_guarded
from aios_hooks.hooks.guarding.undo import Undo
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault


def run(event: Event | None, vault: Vault) -> Reply | None:
    """Unlike other hooks, this one also serves the vault itself, and a payload too large to read (no event)."""
    if event is None:
        return _ask_about_large_call(vault)
    try:
        project = _project_of(event, vault)
        if not is_guarded(event.cwd, vault, project):
            return None
        reply = _answer(event, vault, project)
    except Exception as error:
        return _reply_after_failure(error, event, vault)
    if project:
        account("pre-tool", event, vault, project, reply)
    return reply if reply.decision or reply.context or reply.notice else None


def _answer(event: Event, vault: Vault, project: Project | None) -> Reply:
    """Judge the call, hold it to the user's rules, save what it could lose, and give the facts that it calls for."""
    judge = Judge(event, vault, project)
    verdict = judge.verdict()
    if not project:
        return _reply_to(verdict, event)
    rules = hold_to_rules(event, vault, project, judge.steps)
    if rules.verdict:
        return _reply_to(rules.verdict, event)
    undo = Undo(event, vault, project, judge.steps)
    reply = _reply_to(_with_snapshot(verdict, judge, undo) or rules.question, event)
    if not reply.decision:
        facts = _facts_before(event, vault, project, judge)
        reply.context = _lines(undo.failure, *rules.reminders, facts)
    reply.notice = _lines(undo.failure, *rules.problems)
    return reply


def _facts_before(event: Event, vault: Vault, project: Project, judge: Judge) -> str:
    if not _may_act(judge):
        return ""
    from aios_hooks.hooks.giving import facts_before_command

    return facts_before_command(event, vault, project, judge.steps)


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def _reply_to(verdict: Verdict | None, event: Event) -> Reply:
    return _stop(verdict, event, event.cwd) if verdict else Reply(did="passed a call")


def _with_snapshot(verdict: Verdict | None, judge: Judge, undo: Undo) -> Verdict | None:
    """Save what the call could lose. The guard then yields on the agent's own work, but not on what has no copy."""
    if verdict and verdict.rule in ("files", "git-discard") and (expendable := undo.expendable()):
        verdict = judge.verdict(expendable)
    if not verdict and (skipped := undo.overwritten_without_copy()):
        names = listed([f"{name} ({reason})" for name, reason in skipped.items()])
        verdict = Verdict(ASK, "files", f"This would replace what is in no commit and no snapshot: {names}.")
    if not verdict or verdict.decision == ASK:
        undo.begin()
    return verdict


def _may_act(judge: Judge) -> bool:
    """Whether a command does more than look. Git counts, since `git tag` and `git fetch` change no file yet act."""
    if not judge.steps:
        return False
    from aios_hooks.guard.steps import only_reads

    return any(step.name == "git" or not only_reads(step) for step in judge.steps)


def _project_of(event: Event, vault: Vault) -> Project | None:
    """The project where the call runs, or else the one where its session began."""
    project = project_at(vault, event.cwd)
    if not project and event.started_in:
        return project_at(vault, event.started_in)
    return project


def _ask_about_large_call(vault: Vault) -> Reply | None:
    cwd = os.getcwd()
    if not is_guarded(cwd, vault, project_at(vault, cwd)):
        return None
    return _stop(Verdict(ASK, "unreadable", "This call cannot be checked: it is larger than 32 MB."), None, cwd)


def _reply_after_failure(error: Exception, event: Event, vault: Vault) -> Reply | None:
    from aios_hooks.hooks.failure import after_failure

    after_failure("pre-tool", error)
    verdict = verdict_after_failure(event, vault)
    return _stop(verdict, event, event.cwd) if verdict else None


def _stop(verdict: Verdict, event: Event | None, cwd: str) -> Reply:
    from aios_hooks.hooks.guarding.stop_log import log_stop

    log_stop(verdict, event, cwd)
    return Reply(decision=verdict.decision, reason=verdict.message(), did=verdict.decision)
