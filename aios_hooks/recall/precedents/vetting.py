"""Which precedents may be quoted: none that was forgotten, or that repeats a fact which was retired."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import parse_fact
from aios_hooks.formats.text import GAP
from aios_hooks.recall.precedents.precedent import AGENT, SUBJECT, Precedent
from aios_hooks.vault.fact_texts import read_fact_notes
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.retired import RetiredFacts, latest_retired_facts
from aios_hooks.words.sentences import sentences

_SHORTEST_REST = 20  # characters: "No." or "Thanks!" is no news


class Vetting:
    def __init__(self, vault: Vault, project: Project) -> None:
        self._retired = latest_retired_facts(vault, project)
        try:
            self._forgotten: str | None = vault.read(project.forgotten_precedents)
        except AiosError:
            self._forgotten = None  # any might be

    def is_forgotten(self, precedent: Precedent) -> bool:
        return self._forgotten is None or precedent.id in self._forgotten

    def allows(self, precedent: Precedent) -> bool:
        if self.is_forgotten(precedent):
            return False
        return not any(self._retired.found_in(text, record=True) for _, text in precedent.lines)


def facts_held(vault: Vault, project: Project, given: set[str]) -> RetiredFacts:
    """The facts that an agent has been given, in the matcher that finds a fact's words in a text."""
    lines = "\n".join(read_fact_notes(vault, project).values()).split("\n")
    held = [line for line in lines if " ^" in line and line.rpartition(" ^")[2].strip() in given]
    return RetiredFacts([parse_fact(line.lstrip("-*+ \t"), "fact", "") for line in held], [])


def without_facts(precedent: Precedent, facts: RetiredFacts) -> list[tuple[str, str]]:
    """The precedent's lines, less what repeats these facts. There are none if that leaves no word of its author's."""
    lines = [(speaker, rest) for speaker, text in precedent.lines if (rest := _besides(text, facts))]
    if len(lines) < len(precedent.lines) and all(speaker in (AGENT, SUBJECT) for speaker, _ in lines):
        return []
    return lines


def _besides(text: str, facts: RetiredFacts) -> str:
    """A rule is often said in passing, and the request beside it is still news."""
    if not facts.found_in(text, record=True):
        return text
    rest = " ".join(GAP if facts.found_in(sentence, record=True) else sentence for sentence in sentences(text))
    if len(rest.replace(GAP, "").strip()) < _SHORTEST_REST or facts.found_in(rest, record=True):
        return ""
    return rest
