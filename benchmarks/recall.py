"""Recall@k of search on a labelled set of notes: `python -m benchmarks.recall FOLDER`.

FOLDER holds notes.jsonl (`vault`, `name`, `text`) and questions.jsonl (`vault`, `question`, `gold` note names). Each
`vault` becomes a scope. Recall@k is the mean share of a question's gold notes among the first k distinct notes found.
"""

import argparse
import json
import statistics
from collections import defaultdict
from pathlib import Path

from aios_hooks.recall.search.passages import search
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from benchmarks.scratch_home import scratch_home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    data = parser.parse_args().folder
    with scratch_home() as folder:
        vault = Vault(f"{folder}/vault")
        for note in _rows(data / "notes.jsonl"):
            path = Path(vault.path(f"AIOS/Wiki/{note['vault']}/{note['name']}"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(note["text"], encoding="utf-8")
        scores = defaultdict(list)
        for row in _rows(data / "questions.jsonl"):
            hits = search(vault, Project(row["vault"]), row["question"])
            names = list(dict.fromkeys(Path(hit["path"]).name for hit in hits))
            gold = set(row["gold"])
            scores[row["vault"]].append([len(gold.intersection(names[:k])) / len(gold) for k in (1, 5)])
    for name, rows in [*scores.items(), ("all", [row for each in scores.values() for row in each])]:
        first, five = (100 * statistics.mean(column) for column in zip(*rows, strict=True))
        print(f"{name:<10}{len(rows):5} questions   recall@1 {first:.1f}   recall@5 {five:.1f}")


def _rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


if __name__ == "__main__":
    main()
