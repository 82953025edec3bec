"""Reading a few facts of a long note. Parsing is the dear part, so a hook leaves out what can have no bearing."""

from aios_hooks.formats.text import lines_of

_BULLETS = ("- ", "* ", "+ ")


def entries_of(text: str) -> list[str]:
    """The note in pieces: a bullet or a paragraph with the lines that it wraps onto, or any other line."""
    entries: list[str] = []
    wraps = False
    for line in lines_of(text):
        if wraps and not line.startswith(_BULLETS) and _continues(entries[-1], line):
            entries[-1] += line
        else:
            entries.append(line)
        wraps = line[0] != "#" and not line.isspace() and len(entries[-1]) < 4000
    return entries


def _recorded_id(entry: str) -> str:
    """An entry's fact id. It is empty unless the entry is plainly one recorded fact: only parsing names others."""
    before, mark, after = entry.rpartition("--> ^")
    return after.strip() if mark and mark not in before and after.strip().isalnum() else ""


def places_of(entries: list[str], ids: set[str]) -> set[int]:
    """The places of the entries that may hold these facts."""
    ends = tuple(f"--> ^{key}{end}" for key in ids for end in ("\n", "\r\n", ""))
    places = {at for at, entry in enumerate(entries) if entry.endswith(ends)}
    if not ids.issubset(_recorded_id(entries[at]) for at in places):  # one may have been typed by hand
        places.update(at for at, entry in enumerate(entries) if not (key := _recorded_id(entry)) or key in ids)
    return places


def bearing_on(entries: list[str], places: set[int]) -> list[tuple[int, str]]:
    """The entries at `places`, and those that bear on how they are read. A blank line replaces a run of others."""
    kept: list[tuple[int, str]] = []
    in_comment = skipping = False
    for at, entry in enumerate(entries):
        if in_comment or at in places or not _stands_alone(entry) or _has_more_below(entries, at):
            kept.append((at, entry))
            in_comment = "-->" not in entry.rpartition("<!--")[2] and (in_comment or "<!--" in entry)
            skipping = False
        elif not skipping:
            kept.append((at, "\r\n"))
            skipping = True
    return kept


def _stands_alone(entry: str) -> bool:
    """Whether an entry is a bullet that corrects none other, and neither opens nor closes anything."""
    if not entry.startswith(_BULLETS) or "replaces=" in entry:
        return False
    if "```" in entry or "~~~" in entry or "%%" in entry or "-----" in entry:
        return False
    return entry.count("<") == entry.count(">") == ("<!--" in entry)


def _has_more_below(entries: list[str], at: int) -> bool:
    """Whether something may be indented below an entry, which without it would be read as code."""
    following = entries[at + 1] if at + 1 < len(entries) else "-"
    return following[0] in " \t" or (following.isspace() and "".join(entries[at + 2 : at + 3])[:1].isspace())


def _continues(entry: str, line: str) -> bool:
    if line.isspace() or line[0] == "#" or line.lstrip("0123456789").startswith((". ", ") ")):
        return False
    return "--> ^" not in entry or (line[0] in " \t" and "--> ^" not in line)
