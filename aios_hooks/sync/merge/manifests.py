"""Merging the files that hold one line for each thing: the manifests and the Knowledge Map."""

from collections.abc import Callable

from aios_hooks.errors import AiosError
from aios_hooks.formats.table import add_row, read_rows, remove_rows
from aios_hooks.formats.text import lines_of
from aios_hooks.sync.merge.markdown import merge_markdown
from aios_hooks.sync.merge.sequence import changed_one, merge_line_list, merge_sets
from aios_hooks.vault.people import COLUMNS as PEOPLE_COLUMNS

Row = list[str]
_GENERATED_SUMMARY = "Project note"


def merge_grants(base: str, ours: str, theirs: str) -> str:
    """A grant or a right that either side revoked stays revoked, whatever the other did to it."""

    def settle(old: Row | None, mine: Row | None, other: Row | None) -> Row | None:
        if not (mine and other):
            return None
        rights = _merge_names(old[2] if old else "", mine[2], other[2], ",")
        return [*other[:2], rights] if rights else None

    return _merge_rows((base, ours, theirs), "clients.tsv", ("client", "target", "rights"), 2, settle)


def merge_scopes(base: str, ours: str, theirs: str) -> str:
    """Where both sides changed a scope's tokens, the wall stops both sets."""

    def settle(old: Row | None, mine: Row | None, other: Row | None) -> Row | None:
        if not (mine and other):
            return mine or other
        before = old or [""] * 4
        row = [changed_one(*cells) for cells in zip(before, mine, other, strict=True)]
        if len({before[2], mine[2], other[2]}) == 3:
            row[2] = "|".join(filter(None, (other[2], mine[2])))
        return [*row[:3], _merge_names(before[3], mine[3], other[3], "|")]

    return _merge_rows((base, ours, theirs), "layers.tsv", ("scope", "label", "tokens", "allow-from"), 1, settle)


def merge_repos(base: str, ours: str, theirs: str) -> str:
    """Each machine has rows for its own paths. One path cannot lead to two projects, and nobody can guess which."""

    def settle(old: Row | None, mine: Row | None, other: Row | None) -> Row | None:
        if not (mine and other):
            return mine or other
        if mine[1:3] != other[1:3]:
            raise AiosError(
                f"{mine[0]} is wired to {mine[1]}/{mine[2]} here, and to {other[1]}/{other[2]} on another machine. "
                "Nothing was merged. Run `aios unwire` on it and sync; if it is another repo, move it and wire it anew."
            )
        return [*other[:3], other[3] or mine[3]]

    return _merge_rows((base, ours, theirs), "repo-layers.tsv", ("path", "scope", "project", "origin"), 1, settle)


def merge_people(base: str, ours: str, theirs: str) -> str:
    """Where both sides say who an address is, the remote's word holds."""
    return _merge_rows((base, ours, theirs), "people.tsv", PEOPLE_COLUMNS, 1, lambda _, mine, other: other or mine)


def merge_map(base: str, ours: str, theirs: str) -> str:
    """One line a note. A summary that a person wrote beats a generated one, and of those the later wins."""
    lines = lines_of(merge_markdown(base, ours, theirs)[0])
    entries: dict[str, list[int]] = {}
    for at, line in enumerate(lines):
        if line.startswith("- [["):
            entries.setdefault(line[4:].partition("]]")[0].partition("|")[0], []).append(at)
    for places in entries.values():
        summaries = {at: lines[at].partition("]] — ")[2].strip() for at in places}
        generated = [at for at in places if not summaries[at] or summaries[at].startswith(_GENERATED_SUMMARY)]
        if len(generated) == len(places):
            generated.remove(max(generated, key=summaries.__getitem__))
        for at in generated:
            lines[at] = ""
    return "".join(lines)


def _merge_rows(
    texts: tuple[str, str, str],
    name: str,
    columns: tuple[str, ...],
    key_width: int,
    settle: Callable[[Row | None, Row | None, Row | None], Row | None],
) -> str:
    """Lines merge as they are, comments too. `settle` decides each row that both sides changed."""

    def rows(text: str) -> list[tuple[int, tuple[str, ...], Row]]:
        found = read_rows(text, name, columns, key_width)
        return [(n, tuple(x if "/" in x[:2] else x.lower() for x in row[:key_width]), row) for n, row in found]

    def is_readable(line: str) -> bool:
        try:
            rows(line)
        except AiosError:
            return False
        return True

    # The base may hold a mistake that both sides have since mended, and nobody can edit it now.
    base = "".join(filter(is_readable, lines_of(texts[0])))
    old, mine, other = ({key: row for _, key, row in reversed(rows(text))} for text in (base, *texts[1:]))
    wanted = {}
    for key in {**other, **mine}:
        before, one, two = old.get(key), mine.get(key), other.get(key)
        wanted[key] = changed_one(before, one, two) if before in (one, two) or one == two else settle(before, one, two)
    text = merge_line_list(*texts)
    unwanted = set()
    for number, key, row in rows(text):
        if wanted.get(key) == row:
            del wanted[key]
        else:
            unwanted.add(number)
    text = remove_rows(text, unwanted)
    for missing in filter(None, wanted.values()):
        text = add_row(text, missing)
    return text


def _merge_names(base: str, ours: str, theirs: str, separator: str) -> str:
    old, mine, other = (cell.lower().replace(",", " ").replace("|", " ").split() for cell in (base, ours, theirs))
    kept = merge_sets(set(old), set(mine), set(other))
    return separator.join(name for name in dict.fromkeys(other + mine) if name in kept)
