"""The markup within a line of Markdown: code spans, which are never markup, and comments, which are never shown."""

_COMMENT_MARKS = {"%%": "%%", "<!--": "-->"}  # Obsidian's and HTML's, each with what closes it


def code_spans(text: str) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is a code span."""
    pieces = []
    unclosed = set()  # the runs of backticks that are known to have no partner
    start = at = 0
    while (opening := text.find("`", at)) >= 0:
        if _is_escaped(text, opening):
            at = opening + 1
            continue
        at = _end_of_run(text, opening)
        run = text[opening:at]
        if run in unclosed or not (end := _end_of_partner(text, run, at)):
            unclosed.add(run)
            continue
        pieces += [(text[start:opening], False), (text[opening:end], True)]
        start = at = end
    return [*pieces, (text[start:], False)]


def markup_of(text: str) -> str:
    """The text with its code spans and escaped marks blotted out, and all else in its place.

    Comments are looked for in this, so that a text that was escaped can neither hide anything nor carry provenance.
    """
    if "`" in text:
        text = "".join("." * len(piece) if is_code else piece for piece, is_code in code_spans(text))
    return text.replace("\\\\", "..").replace("\\<", "..").replace("\\%%", "...")


def split_comments(text: str) -> tuple[str, list[str]]:
    """What a reader sees of the text, and the comments that open and close in it."""
    if "%%" not in text and "<!--" not in text:
        return text, []
    markup = markup_of(text)
    shown, comments, at = [], [], 0
    next_opening = {mark: markup.find(mark) for mark in _COMMENT_MARKS if mark in markup}
    while next_opening:
        mark = min(next_opening, key=next_opening.__getitem__)
        start = next_opening[mark]
        if start < at:  # it is inside the last comment
            next_opening[mark] = markup.find(mark, at)
            if next_opening[mark] < 0:
                del next_opening[mark]
        elif (closing := markup.find(_COMMENT_MARKS[mark], start + 2)) < 0:
            del next_opening[mark]
        else:
            shown.append(text[at:start])
            at = closing + len(_COMMENT_MARKS[mark])
            comments.append(text[start:at])
    if not comments:
        return text, []
    return " ".join("".join([*shown, text[at:]]).split()), comments


def _is_escaped(text: str, at: int) -> bool:
    start = at
    while start and text[start - 1] == "\\":
        start -= 1
    return (at - start) % 2 == 1


def _end_of_run(text: str, at: int) -> int:
    while text.startswith("`", at):
        at += 1
    return at


def _end_of_partner(text: str, run: str, at: int) -> int:
    """Where the next run of just as many backticks ends; 0 if there is none."""
    while (start := text.find(run, at)) >= 0:
        at = _end_of_run(text, start)
        if at - start == len(run):
            return at
    return 0
