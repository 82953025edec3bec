"""A made-up vault and code repo of a given size, with every feature on."""

import itertools
import random
from pathlib import Path

from aios_hooks.formats.cues import with_cues
from aios_hooks.vault.layout import cues_file
from tests.scratch import AgentSession, Home, Repo

FACT = "The ledger export must run before the nightly vacuum, or invoices are doubled."
QUESTION = "Why are invoices doubled when the ledger export runs at night?"
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "er")]


class Prose:
    """Words with a natural spread: a few are everywhere, and most are rare."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        self._words = ["".join(self._random.choices(_SYLLABLES, k=3)) for _ in range(30_000)]
        self._words[3:40:9] = ["export", "night", "runs", "service", "invoices"]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def sentence(self) -> str:
        return self.words(12).capitalize() + "."

    def words(self, number: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=number))


def build(folder: Path, notes: int, files: int, facts: int = 1000) -> AgentSession:
    """Facts with cues, a tenth of them anchored, and a session that is 50 MB into its transcript."""
    home = Home(folder / "home")
    home.aios("init")
    home.aios("scope", "add", "other", "--tokens", "roadrunner")
    repo = home.repo()
    for number in range(files):
        repo.write(f"src/p{number // 100}/m{number}.py", f"LIMIT = {number}\n")
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", "Add the code")
    repo.aios("wire", ".", "main")
    _write_notes(repo, notes, facts)
    home.git("add", "-A")
    home.git("-c", "gc.auto=0", "commit", "-q", "--no-verify", "-m", "Fill the vault", timeout=600)
    repo.aios("facts")  # fills the caches of checks and of search, as use would
    repo.home.run("aios", "search", "ledger", cwd=repo.path, timeout=1800)
    session = repo.session(start=False)
    for _ in range(5000):
        session.ran("make", "x" * 10_000)
    return session.start("resume")


def _write_notes(repo: Repo, notes: int, facts: int) -> None:
    prose, head, vault = Prose(), repo.git("rev-parse", "--short", "HEAD"), repo.home.vault
    lines = [f"- {FACT} <!-- 2025-01-01 import src/p0/m1.py@{head} --> ^ledger01\n"]
    for number in range(facts - 1):
        anchor = f" src/p0/m{number // 10}.py:LIMIT@{head}" if number % 10 == 0 else ""
        lines.append(f"- {prose.sentence()} <!-- 2026-03-02 agent{anchor} --> ^f{number:07}\n")
    with repo.note.open("a") as note:
        note.write("\n## Facts\n" + "".join(lines))
    cued = Prose()
    cues = {f"f{number:07}": "; ".join(cued.words(3) for _ in range(12)) for number in range(facts - 1)}
    cues["ledger01"] = "invoices doubled; ledger export order; duplicate invoice rows; move nightly vacuum"
    (file := vault / cues_file("AIOS/Projects/main/app.md")).parent.mkdir(parents=True)
    file.write_text(with_cues("", cues))
    with (vault / "AIOS/Maps/main/Knowledge Map.md").open("a") as knowledge_map:
        for number in range(notes):
            name = f"AIOS/Wiki/main/t{number // 1000}/Note {number}"
            (vault / name).parent.mkdir(parents=True, exist_ok=True)
            body = "".join(f"- {prose.sentence()}\n" for _ in range(6))
            (vault / f"{name}.md").write_text(f"# Note {number}\n\n{body}\nSee [[Note {(number + 1) % notes}]].\n")
            knowledge_map.write(f"- [[{name}|Note {number}]]\n")
