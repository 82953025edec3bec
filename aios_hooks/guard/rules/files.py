"""Deleting, overwriting and moving files."""

import os

from aios_hooks.guard.changes import DELETE, MOVE, REPLACE, Change, changes_of, resolved
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import HERE, THROWAWAY, UNKNOWN, Call
from aios_hooks.guard.verdict import ASK, DENY, Verdict

_DISKS = ("sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "loop", "mem", "kmem")


def check(call: Call, scene: Scene) -> Verdict | None:
    return check_changes(changes_of(call), call, scene)


def check_changes(changes: list[Change], call: Call, scene: Scene) -> Verdict | None:
    if call.place == THROWAWAY:
        return None
    verdicts = []
    for change in changes:
        scene.seconds_left()
        if change.path.startswith("/dev/") and not change.path.startswith("/dev/shm/"):
            if change.path[5:].startswith(_DISKS):
                return Verdict(DENY, "system", f"This would write over the disk {change.path}.", "lsblk -f")
            continue
        if call.place == HERE:
            change.path = resolved(change.path, follow=change.action not in (DELETE, MOVE) and call.name != "ln")
            change.other = change.other and resolved(change.other, follow=False)
            if scene.protect and (verdict := scene.protect(_with_text(change, call))):
                return verdict
        if _may_destroy(change, call, scene):
            from aios_hooks.guard.destruction import check_change

            verdicts.append(check_change(change, call, scene))
        if call.place == HERE:
            _remember(change, call, scene)
    stops = [verdict for verdict in verdicts if verdict]
    return min(stops, key=lambda verdict: verdict.decision == ASK, default=None)


def _with_text(change: Change, call: Call) -> Change:
    if call.name == "cat" and change.action != DELETE:
        change.inputs = [call.path(arg) for arg in (*call.args, call.stdin.path) if arg and not arg.startswith("-")]
    if not change.text and change.action not in (DELETE, MOVE):
        change.text = " ".join(call.args) if call.name in ("echo", "printf") else call.stdin.text or ""
        change.text += "".join(" ".join(up.args) + (up.stdin.text or "") for up in call.stdin.calls)
    return change


def _may_destroy(change: Change, call: Call, scene: Scene) -> bool:
    if change.action != REPLACE:
        return change.action in (DELETE, MOVE)
    if call.name in ("shred", "truncate"):
        return True
    if call.place != HERE or UNKNOWN in change.path or not os.path.exists(change.path):
        return False
    # Output that goes to a scratch file again and again is everyday work, and must not cost a look at git.
    return not (os.path.dirname(change.path) in ("/tmp", "/private/tmp") and scene.cwd != os.path.dirname(change.path))


def _remember(change: Change, call: Call, scene: Scene) -> None:
    if UNKNOWN in change.path + change.other or change.action == DELETE:
        return
    if change.action == MOVE:
        scene.moved.add(change.path)
        scene.copies[change.path] = change.other
        return
    if change.other and call.name not in ("ln", "mv"):
        scene.copies[change.other] = change.path
    if not os.path.lexists(change.path) and call.name != "mv":
        scene.created.add(change.path)
