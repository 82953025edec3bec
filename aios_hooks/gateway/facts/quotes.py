"""Finding words in what the user really typed, which is what earns a fact the source `user`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from aios_hooks.capture.session import open_sessions
from aios_hooks.capture.transcript import Transcript
from aios_hooks.capture.typed import own_words
from aios_hooks.clients.registry import record_reader
from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import parse_turns
from aios_hooks.formats.text import comparable
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.wording import QUALIFIER, wording

_EARLIER_TURNS = 3
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?;])\s+|(?<=[。；！？])|\s*\[…\]\s*")
# A request to remember may begin in mid-sentence.
_REQUEST = re.compile(r"(?:,| and| also) (?=(?:please )?(?:remember\b|from now on\b))", re.IGNORECASE)
# Words that may lead up to a statement without changing what it says.
_LEAD_IN = re.compile(
    r"(?:(?:/aios-log|(?:please )?remember(?: this| for next time)?|note(?= that|:)|from now on|going forward"
    r"|keep in mind|for future reference|one more thing|heads[ -]up|by the way|btw|fyi|please|also|and|actually"
    r"|(?:no|nope|yes|ok|okay|oh|so|thanks|wait|careful|important|rule|remember)(?=[,:]| [-—] )"
    r"|the user (?:says|said|stated|asked)|the user(?= (?:prefers|wants|likes|uses)))[,:]?\s+(?:[-—] )?)+",
    re.IGNORECASE,
)
_NEUTRAL = re.compile(
    r"\b(?:(?<!not )(?<!n['’]t )always|(?:in |for )?(?:this|the) (?:repo|repository|project|codebase)|here"
    r"|from now on|going forward)\b(?![-/_]|\.\w)",
    re.IGNORECASE,
)
# What may be left off a sentence's end: its reason, or the alternative that it rules out.
_ASIDE = re.compile(r",? (?=because\b)|(?:,|:| [-—]) (?=(?:not|so|since|otherwise|it|they|that)\b)", re.IGNORECASE)


def says(turn: str, words: str) -> bool:
    """Whether `turn` says `words`, with no more than light rewording.

    Only whole sentences count, and no questions: "use tabs" is in "never use tabs" and "use tabs if you must", but was
    not said. Every number, negation and name must be there, in its place.
    """
    if comparable(_without_lead_in(turn)) == comparable(words) != "":
        return True
    wanted = wording(" ".join(map(_bare, _sentences(words))))
    sentences = _sentences(turn)
    for start in range(len(sentences)):
        before = ""
        for at in range(start, len(sentences)):
            sentence = sentences[at]
            if sentence.endswith(("?", "？", "…")) or len(wording(before).terms) >= len(wanted.terms):
                break
            if sentence.endswith(";") and QUALIFIER.search("".join(sentences[at + 1 : at + 2])):
                endings = []
            else:
                asides = [x for x in islice(_ASIDE.finditer(sentence), 5) if not QUALIFIER.search(sentence, x.end())]
                endings = [sentence, *(sentence[: x.start()] for x in asides)]
            if any(wording(before + _bare(ending)).same_as(wanted) for ending in endings):
                return True
            if not wording(before := f"{before}{_bare(sentence)} ").terms:
                break
    return False


def _sentences(text: str) -> list[str]:
    parts = (part.strip() for sentence in _SENTENCE_END.split(text) for part in _REQUEST.split(sentence))
    return [part for part in parts if part]


def _without_lead_in(text: str) -> str:
    return text[match.end() :] if (match := _LEAD_IN.match(text)) else text


def _bare(sentence: str) -> str:
    return _NEUTRAL.sub("", _without_lead_in(sentence)).strip(" ,")


def said_in(turns: Iterable[str], words: str) -> bool:
    return any(says(turn, words) for turn in turns)


def recent_user_turns(vault: Vault, project: Project) -> Iterator[str]:
    """What the user typed in this project's agent sessions that have a turn under way, oldest first."""
    for session in open_sessions(vault, project):
        state = session.state
        if "transcript" not in state:
            continue
        transcript = Transcript(state["transcript"], record_reader(state["client"]), state.get("cursor", 0))
        items = list(transcript.items())
        if items and "digest" in state:
            yield from _earlier_turns(vault, project, digests.queue_path(vault, project, state["digest"]))
        yield from (own_words(text) for kind, _, text in items if kind in ("user", "aside", "queued"))


def _earlier_turns(vault: Vault, project: Project, digest: str) -> list[str]:
    try:
        turns = parse_turns(vault.read(digests.archive_path(project, digest))) + parse_turns(vault.read(digest))
    except AiosError:
        return []
    return [text for turn in turns[-_EARLIER_TURNS:] for text in turn.texts("user")]
