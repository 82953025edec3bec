"""Rating each of the user's skills out of five."""

import re
from dataclasses import dataclass

from aios_hooks.formats.note import header_end
from aios_hooks.formats.text import lines_of
from aios_hooks.skills.check import FATAL, UNWRITTEN, SkillReport, check_skills
from aios_hooks.vault.skills import skill_file
from aios_hooks.vault.vault import Vault
from aios_hooks.words.likeness import content_words, group_alike

MAX_RATING = 5
_BODY_WORDS, _DESCRIPTION_WORDS, _BODY_TOKENS = 15, 4, 1500
_STEP = re.compile(r"^\s*(?:#+ +(?:step +)?)?\d+[.):] +\S", re.MULTILINE | re.IGNORECASE)
_ANTI_GOALS = re.compile(r"^#+ +anti[- ]?goals?\b.*\s+[^#\s]", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class SkillRating:
    name: str
    rating: int
    faults: list[str]


def rate_skills(vault: Vault) -> list[SkillRating]:
    """One that no client would load, a stub and a copy all get 0."""
    ratings, written = [], []
    for skill in check_skills(vault):
        if fatal := [finding.message for finding in skill.findings if finding.rule in FATAL]:
            ratings.append(SkillRating(skill.name, 0, fatal[:1]))
            continue
        lines = lines_of(vault.read(skill_file(skill.name)))
        body = "".join(lines[header_end(lines) :])
        if f"1. {UNWRITTEN}" in body or len(content_words(body)) < _BODY_WORDS:
            ratings.append(SkillRating(skill.name, 0, ["Write its steps."]))
        else:
            faults = _faults(skill, body)
            written.append((SkillRating(skill.name, MAX_RATING - len(faults), faults), content_words(body)))
    for (first, _), *copies in group_alike(sorted(written, key=lambda x: -x[0].rating), lambda x: x[1], 0.6):
        ratings += [
            first,
            *(SkillRating(x.name, 0, [f"Merge it with {first.name}, which it repeats."]) for x, _ in copies),
        ]
    return sorted(ratings, key=lambda each: each.name)


def _faults(skill: SkillReport, body: str) -> list[str]:
    is_described = len(content_words(skill.description)) >= _DESCRIPTION_WORDS
    points = [
        (not skill.findings, f"See `aios skill check {skill.name}`."),
        (is_described and skill.tokens.body <= _BODY_TOKENS, _fit(is_described)),
        (len(_STEP.findall(body)) > 1, "Number its steps."),
        (_ANTI_GOALS.search(body), "Add an Anti-Goals section."),
        (skill.enabled, f"Run `aios skill enable {skill.name}`."),
    ]
    return [fault for earned, fault in points if not earned]


def _fit(is_described: bool) -> str:
    if is_described:
        return f"Move detail to files, until its body is under {_BODY_TOKENS:,} tokens."
    return "Say in its description what it does, and when to use it."
