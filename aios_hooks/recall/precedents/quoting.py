"""Precedents as lines for a reader: dated, with an id, and saying whose words they are."""

from aios_hooks.formats.text import both_ends, shorten
from aios_hooks.recall.precedents.precedent import AGENT, BODY, CONVERSATION, SUBJECT, USER, Precedent
from aios_hooks.recall.show.fence import inert

_SPEAKERS = {USER: "the user", AGENT: "the agent", SUBJECT: "subject", BODY: "reason"}
_POINTER_LENGTH = 110
_SHORTEST_CUT = 120


def title(precedent: Precedent) -> str:
    if precedent.kind == CONVERSATION:
        return f"conversation of {inert(precedent.time[:10])} [{precedent.id}]"
    return f"commit {precedent.origin[:8]} of {precedent.time[:10]} by {inert(precedent.author)} [{precedent.id}]"


def quoted(precedent: Precedent, room: int) -> list[str]:
    """A line for each turn. To fit in about `room` characters, the longest turns lose their middles."""
    longest = max(len(text) for _, text in precedent.lines)
    while longest > _SHORTEST_CUT and sum(min(len(text), longest) + 14 for _, text in precedent.lines) > room:
        longest = longest * 9 // 10
    return [f"- {_SPEAKERS[speaker]}: {inert(both_ends(text, longest))}" for speaker, text in precedent.lines]


def gist(precedent: Precedent) -> str:
    """How a precedent opens, which is most often what it is about."""
    return inert(shorten(precedent.lines[0][1], _POINTER_LENGTH))


def change_line(path: str, commit: Precedent | None) -> str:
    if not commit:
        return f"Since then, {inert(path)} is gone."
    return f"Since then, {inert(path)} has changed, last in commit {commit.origin[:8]} of {commit.time[:10]}."
