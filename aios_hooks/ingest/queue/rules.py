"""The `rules` engine. It needs no model, and so lifts only what somebody stated outright."""

import re
from collections.abc import Iterator

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.fact import MAX_LENGTH
from aios_hooks.gateway.operations import Append, Kind, Provenance

_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s+|\s*\[…\]\s*")
_REMEMBER = re.compile(
    r"(?:^|[,;:—-] )(?:(?:and|also|ok|okay|oh|please|btw|just)[, ]+)*"
    r"(?:remember(?: this| for next time| for the future)?"
    r"(?: that\b|:|,| to(?= (?:always|never)\b)| (?=(?:we|our|the|I)\b))"
    r"|(?P<standing>from now on)[,:]?)\s*(?P<said>.+)",
    re.IGNORECASE,
)
_RULE = re.compile(r"(?:we |you )?(?:should |must )?(?:always|never|do not|don['’]t)\b", re.IGNORECASE)
_REASON = re.compile(r"\b(?:because|so that|otherwise|to avoid|to prevent|due to)\b|^(?:reason|why):", re.IGNORECASE)
_REVERT = re.compile(r'Revert "(?P<subject>.+)"|[Rr]evert(?:\(.*?\))?: (?P<plain>.+)')
_REVERT_LINE = re.compile(r"This reverts commit [0-9a-f]+(?:, reversing changes made to [0-9a-f]+)?\.?")

Lifted = tuple[Append, Provenance]


def lift(turns: list[Turn], undone: set[str] | None = None) -> Iterator[Lifted]:
    """`undone` holds the subjects of commits that were reverted: by default, in these turns."""
    undone = reverted_subjects(turns) if undone is None else undone
    for turn in turns:
        date = turn.time[:10]
        for text in turn.texts("user"):
            for kind, said in _remembered(text):
                yield (
                    Append(text=said, kind=kind),
                    Provenance("user", f"asked to remember it, in turn {turn.id}", date, turn=turn.id),
                )
        for sha, subject, body in commits_in(turn):
            if subject not in undone and (found := _from_commit(subject, body)):
                yield found, Provenance("git", f"commit {sha}", date)


def commits_in(turn: Turn) -> Iterator[tuple[str, str, str]]:
    for (label, text), (next_label, next_text) in zip(turn.entries, [*turn.entries[1:], ("", "")], strict=False):
        if label == "commit":
            sha, _, subject = text.partition(" ")
            yield sha, subject, next_text if next_label == "body" else ""


def reverted_subjects(turns: list[Turn]) -> set[str]:
    matches = (_REVERT.fullmatch(subject) for turn in turns for _, subject, _ in commits_in(turn))
    return {match["subject"] or match["plain"] for match in matches if match}


def _remembered(text: str) -> Iterator[tuple[Kind, str]]:
    for sentence in _whole_sentences(text):
        if (match := _REMEMBER.search(sentence)) and not sentence.endswith("?") and len(match["said"].split()) > 1:
            said = match["said"][:MAX_LENGTH]
            yield "rule" if match["standing"] or _RULE.match(said) else "fact", _capitalised(said)


def _from_commit(subject: str, body: str) -> Append | None:
    if match := _REVERT.fullmatch(subject):
        undone = match["subject"] or match["plain"]
        if _REVERT.fullmatch(undone):  # the revert of a revert: the change is back in
            return None
        why = " ".join(_whole_sentences(_REVERT_LINE.sub("", body))[:2])
        return Append(text=f'"{undone}" was tried and reverted. {why}', kind="gotcha")
    sentences = _whole_sentences(body)
    for index, sentence in enumerate(sentences):
        if match := _REASON.search(sentence):
            if match[0].endswith(":"):
                sentence = sentence[match.end() :].strip()
            elif index and match.start() == 0:  # "Otherwise…" leans on the sentence before it
                sentence = f"{sentences[index - 1]} {sentence}"
            return Append(text=f"{subject.rstrip('.')}: {sentence}", kind="decision")
    return None


def _whole_sentences(text: str) -> list[str]:
    """Without one that was cut short: half a sentence can mean the opposite."""
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence and not sentence.endswith("…")]


def _capitalised(text: str) -> str:
    """Only a plain English opening: `pnpm` and `db/pool.py` keep their case."""
    plain = ("the", "we", "our", "a", "an", "all", "always", "never", "do", "don't", "this", "use", "you", "it", "my")
    return text[0].upper() + text[1:] if text.split()[0] in plain else text
