"""A file of cues: on each line a fact's id, a tab, and the requests that should recall it, with `;` between them."""

from aios_hooks.formats.text import append_lines, lines_of, one_line

MAX_LENGTH = 600
_MAX_ROW = 100_000  # the csv module refuses more
_HEADER = "# A fact's id, then the requests that should recall it. See `aios cues --help`.\n"


def read_cues(text: str) -> dict[str, str]:
    """The cues of each fact, by its id. Reading never fails, and of two rows for one fact the later holds."""
    return dict(filter(None, map(_row, lines_of(text))))


def phrases_of(cues: str) -> list[str]:
    """Each on one line, and none twice."""
    phrases = map(one_line, cues.replace("；", ";").replace("\n", ";").split(";"))
    return list(dict.fromkeys(phrase for phrase in phrases if any(map(str.isalnum, phrase))))


def joined(phrases: list[str]) -> str:
    """As many of them as fit in a row."""
    row = ""
    for phrase in phrases:
        if len(longer := f"{row}; {phrase}" if row else phrase) <= MAX_LENGTH:
            row = longer
    return row


def with_cues(text: str, changes: dict[str, str]) -> str:
    """Empty cues remove a row. Every other line stays as it was."""
    waiting, lines = dict(changes), []
    for line in lines_of(text):
        if not (row := _row(line)) or row[0] not in changes:
            lines.append(line)
        elif cues := waiting.pop(row[0], ""):
            lines.append(f"{row[0]}\t{cues}" + line[len(line.rstrip("\r\n")) :])
    added = [f"{fact_id}\t{cues}" for fact_id, cues in waiting.items() if cues]
    return append_lines("".join(lines) or _HEADER, added) if added else "".join(lines)


def merge_cues(base: str, ours: str, theirs: str) -> str:
    """Row by row. A removal wins, since its fact is retired; of two new wordings, theirs."""
    was, mine, other = map(read_cues, (base, ours, theirs))
    changes = dict.fromkeys(was.keys() - mine.keys(), "")
    changes |= {key: cues for key, cues in mine.items() if other.get(key) == was.get(key) != cues}
    merged = with_cues(theirs, changes)
    known = {line.strip() for text in (base, merged) for line in text.splitlines()}
    remarks = [x for x in map(str.strip, ours.splitlines()) if x[:1] == "#" and x not in known]
    return append_lines(merged, remarks) if remarks else merged


def _row(line: str) -> tuple[str, str] | None:
    """A spreadsheet may quote the cells and part them by commas, and a person may type the id as a note has it."""
    line = line.strip()
    first = line.split(None, 1)[0].partition(",")[0].partition(";")[0] if line else ""
    if not (fact_id := first.strip("\"'^:")) or fact_id[0] == "#":
        return None
    rest = line[len(first) :]
    separator = "," if rest.startswith(",") else "\t"
    rest = rest[1:].lstrip()
    is_quoted = rest.startswith('"') and rest.endswith('"') and '"' not in rest[1:-1].replace('""', "")
    if is_quoted or separator in rest:
        import csv

        rest = "; ".join(filter(None, map(str.strip, next(csv.reader([rest[:_MAX_ROW]], delimiter=separator)))))
    return (fact_id, rest) if rest else None
