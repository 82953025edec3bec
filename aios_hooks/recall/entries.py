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


def stands_alone(entry: str) -> bool:
    """A bullet that corrects none other, and neither opens nor closes anything. The rest read the same without it."""
    if not entry.startswith(_BULLETS) or "replaces=" in entry or "```" in entry or "-----" in entry:
        return False
    return entry.count("<") == entry.count(">") == ("<!--" in entry)


def recorded_id(entry: str) -> str:
    """Empty for an entry that is not plainly one recorded fact, which only parsing can name."""
    before, mark, after = entry.rpartition("--> ^")
    return after.strip() if mark and mark not in before and after.strip().isalnum() else ""


def narrowed(text: str, ids: set[str]) -> str:
    """The note without bullets that are neither these facts nor bear on how they are read."""
    return "".join(x for x in entries_of(text) if not (key := recorded_id(x)) or key in ids or not stands_alone(x))


def _continues(entry: str, line: str) -> bool:
    if line.isspace() or line[0] == "#" or line.lstrip("0123456789").startswith((". ", ") ")):
        return False
    return "--> ^" not in entry or (line[0] in " \t" and "--> ^" not in line)
