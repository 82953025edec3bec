"""A decision, its amendment, and the steps of a later session."""

import re

from tests.hooks.test_lifecycle import context_of

RETRY = "MAX_ATTEMPTS = 7\n\n\ndef backoff_delay(attempt):\n    return 2**attempt\n"
DECISION = "Seven attempts fit inside the vendor's throttling window, and an eighth gets our gateway banned."
CONCLUSION = "Settled: MAX_ATTEMPTS in net/retry.py stays 7, as measured against the vendor's throttling window."
AMENDMENT = "The vendor widened its throttling window, so MAX_ATTEMPTS can be nine instead of seven."
BUG = "The vendor banned our gateway again last night: it looks like throttling of the attempts."


def settle_the_budget(repo):
    session = repo.session()
    session.turn("The vendor keeps throttling our gateway. Can we retry harder?", "Shall I raise it to ten attempts?")
    session.turn(DECISION, CONCLUSION)
    refresh(repo)
    return session


def amend_the_budget(repo):
    repo.session().turn(AMENDMENT, "Raised to 9.")
    refresh(repo)


def refresh(repo):
    """What a hook would leave to the background."""
    repo.aios("refresh-precedents", repo.path)


def prompt(session, text):
    return context_of(session.hook("UserPromptSubmit", prompt=text))


def edit(session, name, old, new):
    call = {"file_path": str(session.cwd / name), "old_string": old, "new_string": new}
    return context_of(session.hook("PostToolUse", tool_name="Edit", tool_input=call))


def ids_in(text):
    return re.findall(r"\[(p-\w{8})\]", text)
