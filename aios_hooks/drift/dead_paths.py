"""missing-path: a line names a file or folder that the repo once had."""

import os
import re

from aios_hooks.drift.history import Death, History
from aios_hooks.drift.mentions import PathMention
from aios_hooks.drift.page import Page
from aios_hooks.formats.finding import Finding

_IS_GENERATED = re.compile(r"generated\b|\b(?:written|saved|output) (?:to|in)\b|\bat run ?time\b", re.IGNORECASE)


def found_on_disk(history: History, page: Page, mention: PathMention) -> str:
    """The path from the checkout's root that the mention names; empty if there is none.

    A folder counts only if git sees a file in it, since a dead one often stays behind with its `__pycache__`.
    """
    for path in page.readings_of(mention.path):
        full_path = os.path.join(history.checkout, path)
        if os.path.isfile(full_path) or (path in history.alive and os.path.lexists(full_path)):
            return path
    return ""


def is_generated(page: Page, mention: PathMention) -> bool:
    return bool(_IS_GENERATED.search(page.prose_of(mention.line)))


def could_have_died(history: History, page: Page, mention: PathMention) -> bool:
    """Whether more history might make a finding of a mention that is not on disk."""
    readings = page.readings_of(mention.path)
    if mention.in_prose or not readings or history.alive.ending_in(_ending(mention)):
        return False
    return not history.is_ignored(readings[0])


def dead_path(history: History, page: Page, mention: PathMention) -> Finding | None:
    """The finding for a mention that is not on disk, if what it names was there once."""
    death = _death_of(history, page, mention)
    if not death or history.is_ignored(death.path):
        return None
    if is_generated(page, mention) or page.may_mean_absence(mention.line, death.last_alive):
        return None
    if history.base and death.path not in history.at_base and page.said(_name(mention), history.base):
        return None  # it was broken before this change
    new_place = history.new_place_of(death.path)
    fate = f"moved to {new_place}" if new_place else "is gone"
    return page.finding("missing-path", mention.line, f"{mention.path} {fate}.")


def _death_of(history: History, page: Page, mention: PathMention) -> Death | None:
    """The death of what the line meant. A vague mention counts only if it was written while that was alive."""
    readings = page.readings_of(mention.path)
    if not readings or any(path in history.alive for path in readings):
        return None
    ending = _ending(mention)
    is_bare_name = "/" not in ending
    namesakes = history.alive.ending_in(ending)
    dead = [path for path in readings if path in history.dead]
    if namesakes and (not dead or "/" not in mention.path):
        return None
    dead = dead or history.dead.ending_in(ending)
    if not dead:
        return None
    death = history.death_of(dead[0])
    is_vague = bool(namesakes) or (is_bare_name and (death.path not in readings or mention.in_prose))
    if is_vague and not page.ever_said(_name(mention), death.last_alive):
        return None
    return death


def _ending(mention: PathMention) -> str:
    return os.path.normpath(mention.path).lstrip("/")


def _name(mention: PathMention) -> str:
    """The part of a path that is sure to stand in the file. A drawn tree puts each part on a line of its own."""
    return os.path.basename(_ending(mention))
