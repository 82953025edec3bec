"""Precedents as lines for a reader: dated, with an id, and saying whose words they are."""

from aios_hooks.formats.text import both_ends, shorten
from aios_hooks.recall.precedents.precedent import AGENT, BODY, CONVERSATION, SUBJECT, USER, Precedent
from aios_hooks.recall.show.fence import inert
from aios_hooks.words.sentences import sentences
from aios_hooks.words.terms import content_terms

SPEAKERS = {USER: "the user", AGENT: "the agent", SUBJECT: "subject", BODY: "reason"}
_GIST_LENGTH = 130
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
    return [f"- {SPEAKERS[speaker]}: {inert(both_ends(text, longest))}" for speaker, text in precedent.lines]


def gist(precedent: Precedent, task: dict[str, float]) -> str:
    """The sentence of a precedent that comes nearest to a task, or else its first."""

    def nearness(sentence: str) -> float:
        return sum(task.get(term, 0) ** 2 for term in content_terms(sentence[:_GIST_LENGTH]))

    said = [(speaker, sentence) for speaker, text in precedent.lines for sentence in sentences(text)]
    speaker, sentence = max(said, key=lambda pair: nearness(pair[1]), default=precedent.lines[0])
    return f"{SPEAKERS[speaker]}: {inert(shorten(sentence, _GIST_LENGTH))}"


def change_line(path: str, commit: Precedent | None) -> str:
    if not commit:
        return f"{inert(path)} is not in this checkout: it is gone, or on another branch."
    return f"Since then, {inert(path)} has changed, last in commit {commit.origin[:8]} of {commit.time[:10]}."
