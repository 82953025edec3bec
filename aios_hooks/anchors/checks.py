"""Checking facts' anchors against the code, with no model."""

import time

from aios_hooks.anchors.check_cache import CheckCache
from aios_hooks.formats.anchor import Anchor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from aios_hooks.anchors.versions import Versions

_WORST_FIRST = ("missing", "changed", "unmerged", "moved", "ok")
# Work that has begun may run this long past the budget. Otherwise a slow anchor would be begun at every start.
_GRACE_SECONDS = 0.15
# Reading a file cannot be cut short, so one that would overrun the budget waits for a call that has none.
_BYTES_A_SECOND = 1_000_000


class Check:
    """`state` is ok, changed, moved, missing or unmerged. `detail` is a phrase such as "moved to db/pool.py"."""

    __slots__ = ("detail", "state")

    def __init__(self, state: str, detail: str = "") -> None:
        self.state = state
        self.detail = detail

    def __repr__(self) -> str:
        return f"Check({self.state!r}, {self.detail!r})"


def worst(checks: "Iterable[Check]") -> str:
    """The state to report for a fact with these checks."""
    return min((check.state for check in checks), key=_WORST_FIRST.index, default="none")


def check_anchors(
    root: str, anchors: list[Anchor], cache_file: str | None = None, budget: float | None = None
) -> dict[Anchor, Check]:
    """Anchors that are not reached within `budget` seconds are left out. With a cache, the next call goes on."""
    deadline = float("inf") if budget is None else time.monotonic() + budget
    cache = CheckCache(root, cache_file)
    checks: dict[Anchor, Check] = {}
    pending = []
    for anchor in anchors:
        if known := cache.get(anchor):
            checks[anchor] = Check(*known)
        else:
            pending.append(anchor)
    if pending and time.monotonic() < deadline:
        _check_pending(root, pending, cache, deadline, checks)
        cache.save(anchors)
    # A fact that is known to be stale stays marked, even when there was no time to ask git again.
    for anchor in pending:
        if anchor not in checks and (known := cache.get(anchor, rough=True)):
            checks[anchor] = Check(*known)
    return checks


def _check_pending(
    root: str, pending: list[Anchor], cache: CheckCache, deadline: float, checks: dict[Anchor, Check]
) -> None:
    from aios_hooks.anchors.versions import OutOfTimeError, Versions

    def turn(anchor: Anchor) -> tuple[bool, bool, tuple[str, ...]]:
        """Those of which nothing is known go first, and those that ran out of time go last."""
        return cache.was_cut_short(anchor), cache.get(anchor, rough=True) is not None, anchor.fields()

    versions = Versions(root, deadline + _GRACE_SECONDS)
    for anchor in sorted(set(pending), key=turn):
        left = deadline - time.monotonic()
        if left <= 0:
            return
        if cache.size(anchor.path) > (left + _GRACE_SECONDS) * _BYTES_A_SECOND:
            continue
        try:
            pinned = _with_fingerprint(versions, anchor)
            check, moved_to = _compare(versions, pinned), ""
            if check.state != "ok" and pinned.fingerprint:
                cache.put(anchor, check.state, check.detail, rough=True)
                check, moved_to = _explain(versions, pinned, check)
        except OutOfTimeError:
            return
        checks[anchor] = check
        cache.put(anchor, check.state, check.detail, moved_to)


def _with_fingerprint(versions: "Versions", anchor: Anchor) -> Anchor:
    """For an anchor written by hand, the commit says what the code was."""
    then = versions.at(anchor.commit, anchor.path) if anchor.commit and not anchor.fingerprint else None
    return Anchor(anchor.path, anchor.symbol, anchor.commit, then.fingerprint(anchor.symbol) or "") if then else anchor


def _compare(versions: "Versions", anchor: Anchor) -> Check:
    """What the file alone can tell."""
    document = versions.on_disk(anchor.path)
    if document is None:
        return Check("missing", f"{anchor.path} is gone")
    if document.holds(anchor.symbol, anchor.fingerprint):
        return Check("ok")
    if not document.has(anchor.symbol, anchor.fingerprint):
        return Check("missing", f"{anchor.symbol} is no longer in {anchor.path}")
    if not anchor.fingerprint:
        return Check("ok")  # With nothing to compare it to, being there is all that can be checked.
    return Check("changed", f"changed since {anchor.commit}" if anchor.commit else "changed")


def _explain(versions: "Versions", anchor: Anchor, check: Check) -> tuple[Check, str]:
    """What git and the other files add, and the other path on which that rests, if there is one."""
    from aios_hooks.anchors.landing import why_unmerged
    from aios_hooks.anchors.moves import find_move

    document = versions.on_disk(anchor.path)
    # A method of the same name may stay behind when a function moves.
    only_namesakes = document is not None and document.definitions(anchor.symbol) not in ([], [anchor.symbol])
    move = find_move(versions, anchor) if only_namesakes or check.state == "missing" else None
    if move and move[1]:
        return Check("moved", f"moved to {move[0]}"), move[0]
    if reason := why_unmerged(versions, anchor):
        return Check("unmerged", reason), ""
    if move and check.state == "missing":
        return Check("changed", f"moved to {move[0]} and changed"), move[0]
    return check, ""
