"""stale-fact: the code that a shared fact is anchored to has changed."""

from collections.abc import Iterator

from aios_hooks.anchors.checks import Check, check_anchors
from aios_hooks.anchors.pin import pin
from aios_hooks.drift.history import History
from aios_hooks.drift.mentions import is_exempt
from aios_hooks.drift.page import Page
from aios_hooks.errors import AiosError
from aios_hooks.formats.anchor import Anchor
from aios_hooks.formats.finding import Finding
from aios_hooks.instructions.shared import shared_facts


def stale_facts(history: History, page: Page) -> Iterator[Finding]:
    for fact in shared_facts(page.text, page.path):
        if any(map(is_exempt, page.lines[slice(*fact.span)])):
            continue
        for anchor in fact.anchors:
            check = _check(history, anchor)
            if check.state != "ok" and not _was_stale_at_base(history, page, anchor):
                message = f"This shared fact rests on {anchor.label}: {check.detail}. {_remedy(history, anchor)}"
                yield page.finding("stale-fact", fact.span[0] + 1, message)


def _remedy(history: History, anchor: Anchor) -> str:
    """What to do, in words that need no vault: the reader is seldom the one who shared the fact."""
    try:
        today = pin(history.checkout, anchor.label)
    except AiosError:
        return "Correct the line, or delete it."
    return f"Correct it, or if it still holds, put {today} in place of the anchor in its comment."


def _check(history: History, anchor: Anchor) -> Check:
    """A fact that is in this checkout's file has landed, even if its commit was squashed or never fetched."""
    check = check_anchors(history.checkout, [anchor])[anchor]
    if check.state != "unmerged":
        return check
    without_commit = Anchor(anchor.path, anchor.symbol, "", anchor.fingerprint)
    return check_anchors(history.checkout, [without_commit])[without_commit]


def _was_stale_at_base(history: History, page: Page, anchor: Anchor) -> bool:
    if not (history.base and page.said(str(anchor), history.base)):
        return False
    document = history.git.at(history.base, anchor.path)
    return not (document and document.holds(anchor.symbol, anchor.fingerprint))
