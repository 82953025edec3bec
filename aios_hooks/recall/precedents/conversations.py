"""Cutting a session's turns into passages that each keep to one piece of work.

A cut depends only on the turns before it and the one after, so a passage keeps its id as its session goes on.
"""

import calendar
import time
from collections.abc import Callable

from aios_hooks.formats.digest import Turn
from aios_hooks.recall.places.mentions import paths_in
from aios_hooks.recall.precedents.precedent import AGENT, CONVERSATION, USER, Precedent, precedent_id
from aios_hooks.words.sentences import sentences

_LONGEST_PAUSE_SECONDS = 2 * 3600
_MOST_USER_CHARACTERS = 3600
_MOST_TURNS = 10
_SHORT_ANSWER = 80  # characters: such a turn makes sense only after the question that it answers
_SHORTEST_CONCLUSION = 160  # "Done." settles nothing
_LONGEST_QUESTION = 240
_TALK = ("user", "asked", "chose", "closing")

FindFiles = Callable[[set[str]], list[str]]


def passages_of(session: str, turns: list[Turn], find_files: FindFiles) -> list[Precedent]:
    """The passages of one session. `find_files` gives the repo's files that some names stand for."""
    runs: list[list[Turn]] = []
    for turn in turns:
        if runs and not _begins_new_work(turn, runs[-1]):
            runs[-1].append(turn)
        elif turn.texts("user"):
            runs.append([turn])
    return [_passage(session, run, find_files) for run in runs]


def _begins_new_work(turn: Turn, run: list[Turn]) -> bool:
    if not turn.texts("user"):
        return False
    if _seconds(turn) - _seconds(run[-1]) > _LONGEST_PAUSE_SECONDS:
        return True
    spoken = [each for each in [*run, turn] if each.texts("user")]
    if len(spoken) > _MOST_TURNS or sum(map(_typed_length, spoken)) > _MOST_USER_CHARACTERS:
        return True
    if _typed_length(turn) <= _SHORT_ANSWER:
        return False
    if run[-1].texts("commit") or turn.branch != run[-1].branch:
        return True
    earlier_files = {path for each in run for path in each.texts("edited")}
    files = turn.texts("edited")
    return bool(earlier_files and files) and earlier_files.isdisjoint(files)


def _passage(session: str, run: list[Turn], find_files: FindFiles) -> Precedent:
    passage = Precedent(precedent_id(session, run[0].id), CONVERSATION, session, run[-1].time, _quoted_lines(run))
    passage.changed = list(dict.fromkeys(path for turn in run for path in turn.texts("edited")))
    said = " ".join(text for turn in run for label, text in turn.entries if label in _TALK)
    passage.named = find_files(paths_in(said))
    return passage


def _quoted_lines(run: list[Turn]) -> list[tuple[str, str]]:
    """The user's turns, the reply that settled them, and any question that a short turn answers."""
    talk = [(label, text) for turn in run for label, text in turn.entries if label in _TALK]
    conclusion = _conclusion(talk)
    lines = []
    for at, (label, text) in enumerate(talk):
        if label == "user":
            lines.append((USER, text))
        elif label == "chose":
            lines.append((USER, f"(chose) {text}"))
        elif at == conclusion or label == "asked":
            lines.append((AGENT, text))
        elif question := _question_answered(text, talk[at + 1 : at + 2]):
            lines.append((AGENT, question))
    return lines


def _conclusion(talk: list[tuple[str, str]]) -> int:
    """The place of the agent's last reply of any substance, else of its last reply, else -1."""
    replies = [at for at, (label, _) in enumerate(talk) if label == "closing"]
    substantial = [at for at in replies if len(talk[at][1]) >= _SHORTEST_CONCLUSION]
    return max(substantial or replies, default=-1)


def _question_answered(reply: str, following: list[tuple[str, str]]) -> str:
    if not reply.endswith("?") or not any(len(text) <= _SHORT_ANSWER for _, text in following):
        return ""
    question = sentences(reply)[-1]
    return question if len(question) <= _LONGEST_QUESTION else ""


def _typed_length(turn: Turn) -> int:
    return sum(map(len, turn.texts("user")))


def _seconds(turn: Turn) -> int:
    try:
        return calendar.timegm(time.strptime(turn.time[:19], "%Y-%m-%dT%H:%M:%S"))
    except ValueError:  # a heading that was edited by hand
        return 0
