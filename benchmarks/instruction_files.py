"""How well `aios check` tells the lines of real instruction files whose path has died from the sound ones.

    pip download --no-deps --no-binary :all: NAME==VERSION --dest DATA/NAME     # a dozen releases of each project
    python -m benchmarks.instruction_files DATA/* [--show]

A project's source releases are committed in order. The instruction files of each release are then left as they were
while the code moves on to the last release, as in a team that never edits them. The labels need no model: a line is
dead if it names a path that its own release had and the last one lacks, and sound if it names paths and all are there.
A path that the last release tells git to ignore is left out, since each checkout makes its own.
"""

import argparse
import re
import shutil
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

from aios_hooks.instructions.files import instruction_files
from tests.scratch import Home, Repo

Line = tuple[str, int]


def releases(folder: Path) -> list[Path]:
    def version(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", path.name.rpartition("-")[2])]

    return sorted(folder.glob("*.tar.gz"), key=version)


def commit_release(repo: Repo, archive: Path) -> None:
    for entry in repo.path.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            if entry.name != ".git":
                shutil.rmtree(entry)
        else:
            entry.unlink()
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (name := member.name.partition("/")[2]):
                tar.extract(member.replace(name=name), repo.path, filter="data")
    repo.git("add", "--all")
    repo.git("commit", "-q", "--allow-empty", "-m", archive.name)


def paths_at(repo: Repo, commit: str) -> set[str]:
    return set(repo.git("ls-tree", "-r", "-t", "-z", "--name-only", commit).split("\0"))


def named_paths(line: str, folder: Path, known: set[str]) -> list[str]:
    words = (word.rstrip(".") for word in re.findall(r"[\w./@+-]+", re.sub(r"\w+://\S+", "", line)))
    written = [word for word in words if "/" in word.strip("/") or re.search(r"\w/$|\.[A-Za-z]+$", word)]
    return [path for word in written for path in (str(folder / word), str(Path(word))) if path in known]


def labels(repo: Repo, files: list[str], commit: str, last: set[str]) -> dict[Line, str]:
    then, labelled = paths_at(repo, commit), {}
    gone = "".join(f"{path}\0{path}/\0" for path in then - last if path)
    ignored = repo.git("check-ignore", "--no-index", "-z", "--stdin", stdin=gone, code=None)
    then -= {path.rstrip("/") for path in ignored.split("\0")}
    for file in files:
        for number, line in enumerate((repo.path / file).read_text("utf-8").split("\n"), 1):
            if paths := named_paths(line, Path(file).parent, then):
                labelled[file, number] = "sound" if last.issuperset(paths) else "dead"
    return labelled


def replay(folder: Path, home: Home, *, show: bool) -> Counter[str]:
    repo = home.repo(folder.name, commit=False)
    repo.git("config", "core.compression", "0")
    files_at = {}
    for archive in releases(folder):
        commit_release(repo, archive)
        files_at[repo.git("rev-parse", "HEAD")] = instruction_files(str(repo.path))
    last, tally, seen = paths_at(repo, "HEAD"), Counter[str](), set()
    for commit, files in files_at.items():
        if not files:
            continue
        repo.git("checkout", commit, "--", *files)
        findings = repo.json("check", *files, code=None)
        flagged = {(x["path"], x["line"]): x["message"] for x in findings if x["rule"] == "missing-path"}
        other = {(x["path"], x["line"]): x["message"] for x in findings if x["rule"] != "missing-path"}
        put_back = {str(path) for file in files for path in (file, *Path(file).parents)}
        labelled = labels(repo, files, commit, last | put_back)
        for place in sorted({*labelled, *flagged, *other}):
            text = (repo.path / place[0]).read_text("utf-8").split("\n")[place[1] - 1]
            if text in seen:  # a line that many releases keep counts once
                continue
            seen.add(text)
            label, message = labelled.get(place, "unlabelled"), flagged.get(place) or other.get(place, "")
            is_flagged = place in flagged or (label != "dead" and place in other)
            tally.update([label, f"{label} flagged"] if is_flagged else [label])
            if show and is_flagged != (label == "dead"):
                print(f"  {label}: {text.strip()[:150]} => {message}")
        repo.git("reset", "-q", "--hard")
    return tally


def row(name: str, tally: Counter[str]) -> str:
    def share(label: str) -> str:
        flagged = tally[f"{label} flagged"]
        return f"{flagged}/{tally[label]} ({flagged / max(tally[label], 1):.1%})"

    return f"| {name} | {share('dead')} | {share('sound')} | {tally['unlabelled flagged']} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path, help="a folder of source releases for each project")
    parser.add_argument("--show", action="store_true", help="print each line on which the check and the label differ")
    arguments = parser.parse_args()
    print("| Project | Dead lines flagged | Sound lines flagged | Other lines flagged |\n|---|---|---|---|")
    total = Counter[str]()
    for folder in arguments.projects:
        with tempfile.TemporaryDirectory() as scratch:
            tally = replay(folder, Home(scratch), show=arguments.show)
        print(row(folder.name, tally), flush=True)
        total += tally
    print(row("All", total))


if __name__ == "__main__":
    main()
