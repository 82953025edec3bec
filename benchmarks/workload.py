"""A made-up vault and code repo of a given size, with every feature on."""

import itertools
import random
import time
from dataclasses import dataclass
from pathlib import Path

from aios_hooks.formats.clock import instant
from aios_hooks.formats.cues import with_cues
from aios_hooks.formats.digest import Turn, digest_header
from aios_hooks.vault.layout import Project, cues_file
from tests.scratch import AgentSession, Home, Repo

FACT = "The ledger export must run before the nightly vacuum, or invoices are doubled."
QUESTION = "Why are invoices doubled when the ledger export runs at night?"
DECISION = "Keep MAX_ATTEMPTS at seven: an eighth passes the vendor's throttling window, and our gateway is banned."
DECIDED_FILE = "src/p0/m45.py"
BUG_REPORT = "The vendor banned our gateway again after some throttling, and the export did not run at night."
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


@dataclass(frozen=True)
class Size:
    notes: int = 1000
    files: int = 100
    sessions: int = 50
    commits: int = 1000


def build(folder: Path, size: Size, facts: int = 1000) -> AgentSession:
    """Facts with cues, a tenth of them anchored, and a session that is 50 MB into its transcript."""
    home = Home(folder / "home")
    home.aios("init")
    home.aios("scope", "add", "other", "--tokens", "roadrunner")
    repo = home.repo()
    for number in range(size.files):
        repo.write(f"src/p{number // 100}/m{number}.py", f"LIMIT = {number}\n")
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", "Add the code")
    _write_commits(repo, size.commits)
    repo.aios("wire", ".", "main")
    _write_notes(repo, size.notes, facts)
    _write_digests(repo, size.sessions)
    home.git("add", "-A")
    home.git("-c", "gc.auto=0", "commit", "-q", "--no-verify", "-m", "Fill the vault", timeout=600)
    repo.aios("facts")  # fills the caches of checks and of search, as use would
    repo.home.run("aios", "search", "ledger", cwd=repo.path, timeout=1800)
    repo.home.run("aios", "refresh-precedents", repo.path, timeout=1800)
    session = repo.session(start=False)
    for _ in range(5000):
        session.ran("make", "x" * 10_000)
    return session.start("resume")


def _write_commits(repo: Repo, number: int) -> None:
    """Every other one gives a reason, and each changes one of the last 50 of the first hundred files."""
    prose, stream = Prose(), []
    for at in range(number):
        message = prose.sentence() + (f"\n\n{prose.sentence()} {prose.sentence()}" if at % 2 else "")
        content = f"LIMIT = {at}\n"
        stream.append(f"commit refs/heads/main\ncommitter Dev <dev@example.com> {1_600_000_000 + 600 * at} +0000\n")
        stream.append(f"data {len(message)}\n{message}\n" + ("" if at else "from refs/heads/main^0\n"))
        stream.append(f"M 644 inline src/p0/m{50 + at % 50}.py\ndata {len(content)}\n{content}\n")
    repo.git("fast-import", "--quiet", stdin="".join(stream), timeout=600)
    repo.git("reset", "-q", "--hard")


def _write_digests(repo: Repo, number: int) -> None:
    """Archived sessions of six turns each, and one in their midst that settled DECISION."""
    prose, project = Prose(), Project("main", "app")
    for at in range(number):
        started = instant(time.time() - 3600 * (number - at))
        said = [(prose.words(30), f"src/p0/m{50 + (at + turn // 3) % 50}.py", prose.words(80)) for turn in range(6)]
        if at == number // 2:
            said = [(DECISION, DECIDED_FILE, f"Done in {DECIDED_FILE}.")]
        turns = [
            Turn(f"t{at}x{turn}", started, "main", [("user", prompt), ("edited", file), ("closing", reply)])
            for turn, (prompt, file, reply) in enumerate(said)
        ]
        path = repo.home.vault / project.ingested / started[:7] / f"{started[:10]}-{at:06}-s{at:09}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(digest_header(project.key, "claude") + "".join(turn.render() for turn in turns))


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
