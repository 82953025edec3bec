"""The tab-separated manifests in AIOS/Systems. Edits keep comments, order and line ends."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import BOM, append_lines, lines_of

_TITLE_LINES = 10
_NO_ROW = ("#", "```")  # a comment, or the fence that came along when the table was copied


def read_rows(text: str, name: str, columns: tuple[str, ...], required: int) -> list[tuple[int, list[str]]]:
    """Line numbers and cells, padded to `columns`. A cell of `-` is empty, and a header row is skipped."""
    rows: list[tuple[int, list[str]]] = []
    lines = lines_of(text)
    start = _after_title(lines, columns, name)
    for number, line in enumerate(lines[start:], start + 1):
        cells = _cells(line)
        if "\0" in line:  # as when PowerShell's >> adds UTF-16 to a UTF-8 file: the rest would be one long comment
            raise AiosError(f"{name}, line {number}: this is not UTF-8 text. Save the file as UTF-8.")
        if not any(cells) or _is_header(cells, columns, f"{name}, line {number}") or cells[0].startswith(_NO_ROW):
            continue
        if "\t" not in line and _is_comma_separated(cells[0]):
            raise AiosError(f"{name}, line {number}: commas or semicolons stand between cells. Separate them by tabs.")
        if _has_tab_in_quotes(cells):
            raise AiosError(f"{name}, line {number}: a quoted cell holds a tab. Take the tab out.")
        if "\t\t" in line.strip() and any(cell not in ("", "-") for cell in cells[len(columns) :]):
            raise AiosError(f"{name}, line {number}: too many cells. Put one tab between cells, and - in an empty one.")
        cells = ["" if cell == "-" else cell for cell in cells] + [""] * (len(columns) - len(cells))
        if not all(cells[:required]) or ("\t" not in line and any(cells[len(columns) :])):
            raise AiosError(f"{name}, line {number}: expected {', '.join(columns)}, separated by tabs.")
        rows.append((number, cells[: len(columns)]))
    return rows


def add_row(text: str, cells: list[str]) -> str:
    for cell in cells:
        if any(mark in cell for mark in "\t\r\n") or cell != cell.strip():
            raise AiosError(f"{cell!r} cannot be recorded: it holds a tab or a line break, or ends in a space.")
    quoted = ['"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell for cell in cells]
    return append_lines(text, ["\t".join(cell or "-" for cell in quoted)])


def remove_rows(text: str, numbers: set[int]) -> str:
    return "".join(line for number, line in enumerate(lines_of(text), 1) if number not in numbers)


def _after_title(lines: list[str], columns: tuple[str, ...], name: str) -> int:
    """The line at which reading starts. A spreadsheet may have a title above its header, which is no row."""
    above = []
    for at, line in enumerate(lines[:_TITLE_LINES]):
        cells = _cells(line)
        if any(cells) and _is_header(cells, columns, f"{name}, line {at + 1}"):
            break
        if any(cells) and not cells[0].startswith(_NO_ROW):
            above.append(at)
    else:
        return 0
    is_comment = cells[0].startswith("#")
    for row in above:
        # A row that is passed over could be a wall, so only what cannot be one is.
        is_one_cell = "\t" not in lines[row].strip() and "  " not in lines[row].strip()
        is_title = is_one_cell and "\t" in lines[at] and not is_comment and not set("\\|") & set(lines[row])
        if not is_title and (is_one_cell or not is_comment):
            raise AiosError(
                f"{name}, line {row + 1}, stands above the header. If it is a title, put # before it; "
                "if it is a row, move it below."
            )
    return 0 if is_comment or not above else at


def _is_header(cells: list[str], columns: tuple[str, ...], place: str) -> bool:
    """Whether the row names the columns, as a comment or not. Cells are read by position, so the order must be ours."""
    names = [cell.lstrip("# ").lower().replace("_", "-").replace(" ", "-") for cell in cells if cell != "#"]
    is_ours = columns[0] in names or (set(names) <= set(columns) and not cells[0].startswith("#"))
    if not is_ours or len(set(names) & set(columns)) < 2:
        return False
    if cells[0].startswith("#") and not set(names) <= set(columns):
        return True
    if any(name in columns and columns.index(name) != at for at, name in enumerate(names)):
        raise AiosError(f"{place}: the columns must be {', '.join(columns)}, in that order.")
    return True


def _is_comma_separated(first_cell: str) -> bool:
    """Of all first cells, only a path may hold such a mark."""
    return ("," in first_cell or ";" in first_cell) and not first_cell.startswith(("/", "~"))


def _has_tab_in_quotes(cells: list[str]) -> bool:
    halves = [cell for cell in cells if cell.count('"') == 1]
    return len(halves) > 1 and halves[0].startswith('"') and halves[1].endswith('"')


def _cells(line: str) -> list[str]:
    line = line.lstrip(BOM).strip()  # where two files were joined, the second one's mark starts a line
    if "\t" in line:
        cells = line.split("\t")
    elif "  " in line:  # an editor turned tabs into runs of spaces, so single spaces are part of a cell
        cells = [cell for cell in line.split("  ") if cell.strip()]
    else:
        cells = line.split()
    return [_unquoted(cell.strip()) for cell in cells]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == '"' == cell[-1] else cell
