"""What cues add to the router, on three model-written projects. For real prompts, see routing_real.py.

`python -m benchmarks.routing [SET...] [--misses]`, where a set is a file's name in routing_cases/, or its beginning
with `*`. Each prompt opens a session that has been given nothing, in each of the vaults of `VAULTS`.

The cues in routing_cases/cues/ were written by a model that saw no prompt. To score another model, have it answer the
briefs of `--write-briefs DIR` in files named SET.txt, and pass their folder as `--cues DIR`.

With `--unrelated FILE`, the real prompts of routing_real.py's data stand in for the prompts that need no fact.
"""

import argparse
import json
import random
import tomllib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from aios_hooks.formats.cues import joined, phrases_of, read_cues, with_cues
from aios_hooks.formats.fact import Fact, fact_id
from aios_hooks.gateway.caller import command_line
from aios_hooks.ingest.planning.cues import cue_brief
from aios_hooks.recall.router.route import route_prompt
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from benchmarks.ingest_vault import scratch_vault
from benchmarks.routing_filler import filler_facts
from benchmarks.scratch_home import scratch_home

CASES = Path(__file__).with_name("routing_cases")
PROJECT = Project("main", "app")
VAULTS = ("own", "five", "mixed", "filler", "half cued", "short cues", "no cues", "no cues, mixed")
_NOTES = {name: layout.scope_note(PROJECT.scope, name) for name in ("preferences", "corrections")}


@dataclass(frozen=True)
class Row:
    kind: str
    text: str
    prompts: tuple[str, ...] = ()
    cues: str = ""

    @property
    def fact(self) -> Fact:
        path, kind = (_NOTES[self.kind], "fact") if self.kind in _NOTES else (PROJECT.note, self.kind)
        return Fact(fact_id(path, self.text), self.text, kind, "user", "2026-03-02", path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["*"])
    parser.add_argument("--vaults", nargs="+", choices=VAULTS, default=VAULTS)
    parser.add_argument("--misses", action="store_true", help="Print each prompt that went wrong.")
    parser.add_argument("--cues", type=Path, default=CASES / "cues", metavar="DIR")
    parser.add_argument("--write-briefs", type=Path, metavar="DIR")
    parser.add_argument("--unrelated", type=Path, metavar="FILE")
    options = parser.parse_args()
    names = sorted({path.stem for pattern in options.sets for path in CASES.glob(f"{pattern}.toml")})
    if not names:
        parser.error("no such set")
    if options.write_briefs:
        _write_briefs(names, options.write_briefs)
        return
    projects = map(json.loads, options.unrelated.read_text(encoding="utf-8").splitlines() if options.unrelated else [])
    unrelated = [prompt["text"] for project in projects for prompt in project["prompts"]]
    for vault in options.vaults:
        total: Counter[str] = Counter()
        for name in names:
            counts, wrong = score(name, vault, options.cues, unrelated)
            total.update(counts)
            print(f"{vault:<16}{name:<24}{_summary(counts)}")
            for line in wrong if options.misses else []:
                print(f"    {line}")
        print(f"{vault:<16}{'ALL':<24}{_summary(total)}\n")


def score(
    name: str, vault_kind: str, cues: Path = CASES / "cues", unrelated: list[str] | None = None
) -> tuple[Counter[str], list[str]]:
    rows, none = _read(name, cues)
    rows, filler = _stock(name, vault_kind, rows)
    chance, counts, wrong = random.Random(1), Counter[str](), []
    with scratch_home() as home:
        vault = Vault(f"{home}/vault")
        _write(vault, filler + rows)
        for prompt, wanted in [(x, row) for row in rows for x in row.prompts] + [(x, None) for x in unrelated or none]:
            if vault_kind == "five":
                others = chance.sample([row for row in rows if row is not wanted], 5)
                _write(vault, [wanted, *others[1:]] if wanted else others)
            given = route_prompt(vault, PROJECT, prompt, set()).text
            lines = [line for line in given.splitlines() if line.startswith("- ")]
            right = bool(wanted and f"[{wanted.fact.id}," in given)
            counts.update(needed=bool(wanted), right=right, others=not wanted, needless=bool(given and not wanted))
            counts.update(given=len(lines) * right)
            if not right and (wanted or given):
                wrong.append(f"missed: {prompt}" if wanted else f"needless: {prompt} {lines}")
    return counts, wrong


def _stock(name: str, vault_kind: str, rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The set's own facts as this vault holds them, and the facts around them."""
    filler = []
    if vault_kind.endswith("mixed"):
        others = [path.stem for path in sorted(CASES.glob("*.toml")) if path.stem != name]
        filler = [row for other in others for row in _read(other, CASES / "cues")[0]]
    elif vault_kind == "filler":
        filler = [Row("fact", text) for text in filler_facts(1000 - len(rows))]
    if vault_kind.startswith("no cues"):
        return [replace(row, cues="") for row in rows], [replace(row, cues="") for row in filler]
    if vault_kind == "half cued":
        rows = [replace(row, cues="") if at % 2 else row for at, row in enumerate(rows)]
    elif vault_kind == "short cues":
        rows = [replace(row, cues=joined(phrases_of(row.cues)[:3])) for row in rows]
    return rows, filler


def _summary(counts: Counter[str]) -> str:
    return (
        f"right fact {counts['right']}/{counts['needed']} ({counts['right'] / counts['needed']:.1%}), "
        f"among {counts['given'] / (counts['right'] or 1):.1f}   "
        f"needless {counts['needless']}/{counts['others']} ({counts['needless'] / counts['others']:.1%})"
    )


def _read(name: str, folder: Path | None) -> tuple[list[Row], list[str]]:
    cases = tomllib.loads((CASES / f"{name}.toml").read_text(encoding="utf-8"))
    cues = read_cues((folder / f"{name}.txt").read_text(encoding="utf-8")) if folder else {}
    rows = [Row(kind, text, tuple(prompts)) for kind, text, *prompts in cases["facts"]]
    return [replace(row, cues=cues.get(row.fact.id, "")) for row in rows], cases["none"]


def _write_briefs(names: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        with scratch_vault() as vault:
            _write(vault, _read(name, None)[0])
            (folder / f"{name}.brief").write_text(cue_brief(vault, command_line(), PROJECT), encoding="utf-8")


def _write(vault: Vault, rows: list[Row]) -> None:
    facts = [(row.fact, row.cues) for row in rows]
    for note in (PROJECT.note, *_NOTES.values()):
        own = [(fact, cues) for fact, cues in facts if fact.path == note]
        texts = {
            note: "".join(f"{fact.bullet()}\n" for fact, _ in own),
            layout.cues_file(note): with_cues("", {fact.id: cues for fact, cues in own}),
        }
        for path, text in texts.items():
            Path(vault.path(path)).parent.mkdir(parents=True, exist_ok=True)
            Path(vault.path(path)).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
