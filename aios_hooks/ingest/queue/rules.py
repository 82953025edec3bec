"""The `rules` engine. It needs no model, and so lifts only what somebody stated outright."""

import re
from collections.abc import Iterator
from dataclasses import replace

from aios_hooks.formats.digest import Turn
from aios_hooks.formats.fact import MAX_LENGTH
from aios_hooks.gateway.facts.known import facts_of
from aios_hooks.gateway.operations import Append, Forget, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.queue import second_thoughts
from aios_hooks.ingest.queue.commits import Commit, commits_in, reverted_subjects, subject_reverted_by
from aios_hooks.ingest.queue.proposals import Proposal
from aios_hooks.vault.layout import Project
from aios_hooks.words.sentences import sentences

# hooks/upkeep.py looks for "remember" and "from now on" too, to know when a start should wait for these rules.
_OPENING = r"(?:^|[,;:—-] )(?:(?:and|also|ok|okay|oh|please|btw|just)[, ]+)*"
_REQUEST = re.compile(
    rf"{_OPENING}(?:remember(?: this| for next time| for the future)?"
    r"(?: that\b|:|,| to(?= (?:always|never)\b)| (?=(?:we|our|the|I)\b))"
    r"|(?P<standing>from now on)[,:]?)\s*(?P<said>.+)",
    re.IGNORECASE,
)
_BULLET = r"(?:[-*+•]|\d{1,2}[.)])"
_LIST_REQUEST = re.compile(
    rf"(?:{_OPENING}|(?<=[.!?]) (?:(?:and|also|please)[, ]+)*)"
    rf"(?:(?:\w+ ){{0,3}}?to(?= remember:) )?(?:remember(?: [\w ]{{1,40}})?|(?P<standing>from now on)):"
    rf" (?P<bullet>{_BULLET}) ",
    re.IGNORECASE,
)
# Only a rule is obeyed, so a wish must not be kept as a mere fact.
_RULE = re.compile(
    r"(?:we |you )?(?:should |must )?(?:always|never|do not|don['’]t)\b|(?:(?:I |we )?prefer|use|avoid) (?!of |case)",
    re.IGNORECASE,
)
_REASON = re.compile(r"\b(?:because|so that|otherwise|to avoid|to prevent|due to)\b|^(?:reason|why):", re.IGNORECASE)
_REVERT_LINE = re.compile(r"This reverts commit [0-9a-f]+(?:, reversing changes made to [0-9a-f]+)?\.?")
_PLAIN_OPENINGS = (
    "the", "we", "our", "a", "an", "all", "always", "never", "do", "don't", "this", "use", "you", "it", "my",
)  # fmt: skip


def lift_sessions(transaction: Transaction, project: Project, sessions: list[list[Turn]]) -> list[Proposal]:
    """What the user asked to have remembered, the reasons that commits give, and the end of a reverted one's reason."""
    reverted = reverted_subjects([turn for session in sessions for turn in session])
    requests = [proposal for session in sessions for proposal in _requests(session)]
    reasons = [proposal for session in sessions for proposal in _reasons(session, reverted)]
    # More would age out of the note at once. They stay in the git log and the digests, where search finds them.
    latest_reasons = reasons[-transaction.vault.setting("ingest.max_facts", project) :]
    return [*_retractions(transaction, project, reverted), *requests, *latest_reasons]


def remembered(text: str) -> Iterator[Append]:
    """What one message of the user's asks to have remembered."""
    if request := _LIST_REQUEST.search(text):
        yield from remembered(text[: request.start()])
        for item in _list_items(text[request.end() :], request["bullet"]):
            yield from _as_fact(item, standing=bool(request["standing"]))
        return
    for sentence in sentences(text):
        if request := _REQUEST.search(sentence):
            yield from _as_fact(request["said"], standing=bool(request["standing"]))


def _requests(session: list[Turn]) -> Iterator[Proposal]:
    for place, turn in enumerate(session, 1):
        found = Provenance("user", f"asked to remember it, in turn {turn.id}", turn.time[:10], turn=turn.id)
        for text in turn.texts("user"):
            for operation in remembered(text):
                yield operation, replace(found, doubt=second_thoughts.taken_back(operation.text, session[place:]))


def _list_items(text: str, first_bullet: str) -> list[str]:
    """The items of a list that a digest has put on one line. `text` begins after the first bullet."""
    bullet = r"\d{1,2}[.)]" if first_bullet[0].isdigit() else re.escape(first_bullet)
    *items, last = re.split(rf" {bullet} ", text)
    return [*items, *sentences(last)[:1]]  # what follows the list's last sentence is the rest of the message


def _as_fact(said: str, *, standing: bool) -> Iterator[Append]:
    """Nothing comes of a question, or of words that were cut short: half a sentence can mean the opposite."""
    words = said.split()
    if len(words) > 1 and not said.endswith(("?", "…")):
        kind_is_rule = standing or _RULE.match(said)
        if words[0] in _PLAIN_OPENINGS:  # `pnpm` and `db/pool.py` keep their case
            said = said[0].upper() + said[1:]
        yield Append(text=said[:MAX_LENGTH], kind="rule" if kind_is_rule else "fact")


def _reasons(session: list[Turn], reverted: set[str]) -> Iterator[Proposal]:
    for place, turn in enumerate(session, 1):
        for commit in commits_in(turn):
            if commit.subject in reverted:
                continue
            found = Provenance("git", f"commit {commit.sha}", turn.time[:10])
            if undone := subject_reverted_by(commit.subject):
                if not subject_reverted_by(undone):  # after the revert of a revert, the change is back in
                    why = " ".join(_whole_sentences(_REVERT_LINE.sub("", commit.body))[:2])
                    yield Append(text=f'"{undone}" was tried and reverted. {why}'[:MAX_LENGTH], kind="gotcha"), found
            elif reason := _stated_reason(commit):
                text = f"{commit.subject.rstrip('.')}: {reason}"[:MAX_LENGTH]
                yield Append(text=text, kind="decision"), replace(found, doubt=_doubt(text, session[place:]))


def _stated_reason(commit: Commit) -> str:
    said = _whole_sentences(commit.body)
    for place, sentence in enumerate(said):
        if match := _REASON.search(sentence):
            if match[0].endswith(":"):
                return sentence[match.end() :].strip()
            if place and match.start() == 0:  # "Otherwise…" leans on the sentence before it
                return f"{said[place - 1]} {sentence}"
            return sentence
    return ""


def _doubt(reason: str, later: list[Turn]) -> str:
    if second_thoughts.GUESS.search(reason):
        return "it is worded as a guess"
    return second_thoughts.overturned(reason, reason, later)


def _retractions(transaction: Transaction, project: Project, reverted: set[str]) -> Iterator[Proposal]:
    openings = tuple(f"{subject.rstrip('.')}: " for subject in reverted)
    for fact in facts_of(transaction, project.note) if openings else []:
        if fact.source == "git" and not fact.retired and fact.text.startswith(openings):
            yield Forget(id=fact.id), Provenance("git", "its commit was reverted")


def _whole_sentences(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if not sentence.endswith("…")]
