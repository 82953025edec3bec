"""The worst cases of `aios search` and the prompt hook: common words, a huge prompt, and an index that is behind.

python -m benchmarks.recall_speed [NOTES...]
"""

import itertools
import random
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.routing_filler import filler_facts
from benchmarks.timing import Case, measure
from tests.scratch import Home, Repo

PROMPTS = {
    "transactional": "thanks, go ahead",
    "no match": "Explain how a red-black tree stays balanced",
    "matching": "Why does the payroll importer skip rows whose postcode field is empty? See word4012 and word9113.",
    "common words": " ".join(f"word{n}" for n in range(30)),
    "1 MB prompt": "Why does the ledger poller crash?\n" + "at word7.word81 (word500.js:12)\n" * 32_000,
}


def main() -> None:
    for notes in map(int, sys.argv[1:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder, "home"))
            home.aios("init")
            repo = home.repo()
            repo.aios("wire", ".")
            _fill(repo, notes)
            started = time.perf_counter()
            repo.home.run("aios", "search", "word1", cwd=repo.path, timeout=3600)
            print(f"{notes:,} notes and 1,000 facts, indexed in {time.perf_counter() - started:.1f} s")
            for case in _cases(repo):
                ratio, floor = measure(case, repo.path, home.env, 20 if case.argv[0] == "sh" else 7)
                print(f"  {case.name:<28}{ratio:5.1f} F   (F = {floor:.1f} ms)")


def _fill(repo: Repo, notes: int) -> None:
    """Words follow Zipf's law, as those of real text do."""
    chance = random.Random(1)
    words = [f"word{n}" for n in range(30_000)]
    odds = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(notes):
        path = repo.home.vault / f"AIOS/Wiki/main/{number // 1000}/note-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        bullets = [f"- {' '.join(chance.choices(words, cum_weights=odds, k=14))}\n" for _ in range(8)]
        path.write_text(f"# Note {number}\n\n{''.join(bullets)}{'- word4012 word9113' if number == 7 else ''}")
    with repo.note.open("a") as note:
        note.write("\n## Facts\n")
        note.writelines(f"- {text} <!-- 2026-03-02 agent --> ^f{n:07}\n" for n, text in enumerate(filler_facts(1000)))


def _cases(repo: Repo) -> list[Case]:
    session = repo.session()

    def hook(name: str, prompt: str) -> Case:
        return Case(
            f"prompt, {name}",
            ["sh", "-c", session.command("UserPromptSubmit")],
            lambda: session.payload("UserPromptSubmit", prompt=prompt, session_id=str(uuid.uuid4())),
        )

    def edit() -> str:
        (repo.home.vault / "AIOS/Wiki/main/0/note-0.md").write_text(f"word500 {uuid.uuid4()}")
        return ""

    def log() -> str:
        with repo.note.open("a") as note:
            note.write(f"- Build {uuid.uuid4()} is green.\n")
        return ""

    return [
        *(hook(name, prompt) for name, prompt in PROMPTS.items()),
        Case("search, rare words", ["aios", "search", "word4012 word9113 payroll"]),
        Case("search, common words", ["aios", "search", "word0 word1 word2 word30 word500"]),
        Case("search, after an edit", ["aios", "search", "word500"], edit),
        Case("search, after a new fact", ["aios", "search", "word500"], log),
    ]


if __name__ == "__main__":
    main()
