"""The verdicts on a client's own tools for reading, searching and writing files."""

import os

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.secret_names import is_secret_file
from aios_hooks.guard.verdict import Verdict


def check_shown(path: str, scene: Scene) -> Verdict | None:
    """Reading `path`, or searching it for lines. User rules see this as `cat PATH`."""
    if not (is_secret_file(path) or is_secret_file(os.path.realpath(path))):
        return None
    from aios_hooks.guard.rules.secret_files import check_read
    from aios_hooks.guard.user_rules import apply_rules

    verdict = check_read(path, scene)
    verdicts = apply_rules(scene.rules, f"cat {scene.show(os.path.normpath(path))}", [verdict]) if verdict else []
    return verdicts[0] if verdicts else None


def check_searched(path: str, glob: str, scene: Scene) -> Verdict | None:
    """Searching `path` for lines, in the files that `glob` picks."""
    if verdict := check_shown(path, scene):
        return verdict
    names = glob.rpartition("/")[2].strip("*")
    return None if names.startswith("!") else check_shown(f"{path}/{names}", scene)


def check_written(path: str, old_text: str | None, new_text: str, scene: Scene) -> Verdict | None:
    """An edit that turns `old_text` into `new_text` or, with no old text, the writing of a whole file."""
    from aios_hooks.guard.changes import APPEND, EDIT, Change, resolved

    # A link is judged both by where it lies and by where it leads.
    for each in dict.fromkeys((resolved(path, follow=True), resolved(path, follow=False))):
        added = _appended(each, old_text, new_text) if "/learnings/" in each.casefold() else None
        change = Change(EDIT, each, text=new_text) if added is None else Change(APPEND, each, text=added)
        if scene.protect and (verdict := scene.protect(change)):
            return verdict
    if not os.path.lexists(path):
        scene.created.add(os.path.realpath(path))
    return None


def _appended(path: str, old_text: str | None, new_text: str) -> str | None:
    """The lines that the write adds at the end of the file, or None if it does anything else."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            content = file.read()
    except OSError:
        return None
    if old_text is not None and not (old_text and old_text in content):
        return None  # some clients match loosely, so what the edit would do is not known
    after = new_text if old_text is None else content.replace(old_text, new_text)
    kept = content.rstrip("\n")
    return after[len(kept) :] if not kept or (after + "\n").startswith(kept + "\n") else None
