"""A vault of the shell-script AIOS, in its first layout or its scope-first one."""

import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path

from aios_hooks.capture.excerpts import excerpt
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.digest import Turn
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.note import Note, header_fields
from aios_hooks.formats.text import decode
from aios_hooks.gateway.notes.fact_notes import ensure_project_note, write_profile
from aios_hooks.gateway.scopes import add_scope, checked_name
from aios_hooks.importing import shell_formats
from aios_hooks.importing.blanks import without_blanks
from aios_hooks.importing.importer import Importer
from aios_hooks.importing.originals import files_below, markdown_at
from aios_hooks.vault.layout import Project

# Each pattern matches a path without its ending, and names the method that takes the file. The first match wins.
_PLACES = [
    (re.compile(pattern), method)
    for pattern, method in (
        (r"AIOS/me-(?P<scope>[^/]+)", "identity"),
        (r"AIOS/Projects/(?P<scope>[^/]+)/(?P<name>[^/_][^/]*)", "project"),
        (r"AIOS/Projects/(?P<scope>[^/]+)/(?P<name>.+)", "source"),
        (r"AIOS/History/Log(-.*)?", "log"),
        (r"AIOS/History/_ingested/(?P<scope>[^/]+)/(?P<name>.+)", "source"),
        (r"\+/_sessions/\.memory/(?P<scope>[^/]+)/(?P<name>.+)", "source"),
        (r"\+/_sessions/(?P<scope>[^/]+)/(?P<name>[^/]+)", "digest"),
        (r"Sources/(?P<scope>[^/]+)/(?P<name>.+)", "source"),
        (r"(AIOS/History/(days|reviews)|Calendar|Atlas|Efforts|\+)/.+", "unscoped"),
        (r"(AIOS|docs|scripts|skills|x|archive)/.+|[^/]+", "machinery"),
        (r"(?P<scope>[^/]+)/me", "identity"),
        (r"(?P<scope>[^/]+)/projects/(?P<name>[^/_][^/]*)", "project"),
        (r"(?P<scope>[^/]+)/(sources|projects)/(?P<name>.+)", "source"),
        (r".+", "unscoped"),
    )
]
_PROFILE_HEADINGS = ("Who I am", "What this scope", "How I work", "Confidentiality")
_TRAIL_HEADINGS = ("source", "sources", "source history", "from the ", "also from the ", "synthesized from")


class ShellVault:
    def __init__(self, importer: Importer, root: Path) -> None:
        if not (root / "AIOS/Systems/layers.tsv").is_file():
            raise UsageError(
                f"{root} is not a shell-script AIOS vault: it has no AIOS/Systems/layers.tsv. "
                "For other Markdown use `aios import notes`."
            )
        self._importer, self._root = importer, root
        self._layers: dict[str, shell_formats.Layer] = {}
        self._summaries = shell_formats.map_summaries(self._text("AIOS/Maps/Knowledge Map.md"))

    def run(self) -> None:
        self._add_scopes()
        for path in files_below(self._root):
            relative = path.relative_to(self._root).as_posix()
            if relative in ("AIOS/Systems/layers.tsv", "AIOS/Systems/repo-layers.tsv", "AIOS/Maps/Knowledge Map.md"):
                continue
            with self._importer.item(path):
                match, method = next(
                    (m, name) for x, name in _PLACES if (m := x.fullmatch(relative.removesuffix(".md")))
                )
                if method == "machinery":
                    raise AiosError("It belongs to the old tool, or to no scope.")
                getattr(self, f"_{method}")(relative, markdown_at(path), **match.groupdict())
        for cells in shell_formats.rows(self._text("AIOS/Systems/repo-layers.tsv")):
            folder, scope, name, where = [*cells, "", "", ""][:4]
            if scope in self._layers:
                place = where if re.fullmatch(r"~?[\w./-]+", where) else shlex.quote(where or f"PATH/TO/{folder}")
                names = shlex.join([scope.lower(), "--project", _project_name(name or folder)])
                self._importer.advice.append(f"To connect {folder}: aios wire {place} {names}")

    def _text(self, relative: str) -> str:
        path = self._root / relative
        return decode(path.read_bytes(), str(path)) if path.is_file() else ""

    def _add_scopes(self) -> None:
        """A wall that cannot be carried over stops the import: going on would let its tokens through."""
        for cells in shell_formats.rows(self._text("AIOS/Systems/layers.tsv")):
            if len(cells) < 3:
                self._importer.skip(f"layers.tsv, the row of {cells[0]}", "It has under three cells.")
            else:
                self._layers.setdefault(cells[0], shell_formats.layer(cells))
        for layer in self._layers.values():
            allowed = tuple(name for name in layer.allow_from if name in self._layers)
            if add_scope(self._importer.transaction, layer.name, layer.tokens, allowed, coming=tuple(self._layers)):
                self._importer.added["scope"] += 1

    def _scope(self, name: str) -> str:
        if name not in self._layers:
            raise AiosError(f"Its scope, {name}, is not in layers.tsv.")
        return checked_name(name, "scope")

    def _source(self, relative: str, text: str, scope: str, name: str) -> None:
        self._importer.note("Sources", self._scope(scope), name, text, self._summaries.get(relative, ""))

    def _unscoped(self, relative: str, text: str) -> None:
        by_glob = (x.name for x in self._layers.values() if any(fnmatchcase(relative, glob) for glob in x.globs))
        scope = next(by_glob, header_fields(text).get("layer", ""))
        if not scope and len(self._layers) != 1:
            raise AiosError("Nothing says which scope it belongs to.")
        scope = scope or next(iter(self._layers))
        name = relative.removeprefix(f"{scope}/").removeprefix("AIOS/History/").removeprefix("+/")
        self._importer.note("Wiki", self._scope(scope), name, text, self._summaries.get(relative, ""))

    def _identity(self, relative: str, text: str, scope: str) -> None:
        """Kept whole as a source. Its preferences become facts, and who the user is their profile."""
        self._source(relative, text, scope, f"me-{scope}")
        note = self._filled_in(relative, text)
        about = ""
        for section in note.sections:
            if section.title.startswith("Durable"):
                self._facts(Project(self._scope(scope)), relative, note, [(section.start, section.end)], "preferences")
            elif section.title.startswith(_PROFILE_HEADINGS) and section.end > section.start + 1:
                about += "".join(note.lines[section.start : section.end]).rstrip() + "\n\n"
        if about:
            write_profile(self._importer.transaction, self._scope(scope), "identity", about, replace=False)

    def _project(self, relative: str, text: str, scope: str, name: str) -> None:
        """It has no fixed body, so it is kept whole as a source, and its bullets become facts."""
        self._source(relative, text, scope, name)
        project = Project(self._scope(scope), _project_name(name))
        ensure_project_note(self._importer.transaction, project)
        note = self._filled_in(relative, text)
        spans = [(x.start, x.end) for x in note.sections if not _is_trail(x.title)] or [(-1, len(note.lines))]
        self._facts(project, relative, note, spans, "project")

    def _filled_in(self, relative: str, text: str) -> Note:
        text, unfilled = without_blanks(text)
        if unfilled:
            lines = ", ".join(map(str, unfilled[:20]))
            self._importer.skip(f"{self._root / relative}, line {lines}", "It is a blank that was never filled in.")
        return Note(text)

    def _facts(self, project: Project, relative: str, note: Note, spans: list[tuple[int, int]], to: str) -> None:
        for fact in note.facts:
            wanted = fact.is_current and not fact.text.startswith("~~")
            if wanted and any(start < fact.span[0] < end for start, end in spans):
                with self._importer.item(f"{self._root / relative}, line {fact.span[0] + 1}"):
                    kind = "todo" if fact.text.startswith("OPEN") else fact.kind
                    self._importer.fact(project, relative, text=fact.text, kind=kind, to=to)

    def _digest(self, relative: str, text: str, scope: str, name: str) -> None:
        project = Project(self._scope(scope), _project_name(name))
        screen = self._importer.transaction.screen(project.scope)
        if not (turns := shell_formats.digest_turns(text, project.key)):
            raise AiosError("No block in it was understood, or none holds anything.")
        days: dict[str, list[Turn]] = {}
        for turn in turns:
            entries = [(label, excerpt(screen, entry, 600)) for label, entry in turn.entries]
            days.setdefault(turn.time[:10], []).append(Turn(turn.id, turn.time, screen.mask(turn.branch), entries))
        for day, each in days.items():
            self._importer.digest(project, f"{day}-000000-{short_hash(relative, length=10)}", "shell-aios", each)

    def _log(self, relative: str, text: str) -> None:
        """It mixes scopes, so each gets its own part."""
        parts: dict[str, list[str]] = {}
        for date, scope, project, entry in shell_formats.log_entries(text):
            parts.setdefault(scope, []).append(f"- {date} {project}: {entry}\n")
        for scope, lines in parts.items():
            with self._importer.item(f"{self._root / relative}, the entries for {scope}"):
                self._source(relative, "# Memory log\n\n" + "".join(lines), scope, Path(relative).stem)


def _is_trail(title: str) -> bool:
    return title.lower() in _TRAIL_HEADINGS[:3] or title.lower().startswith(_TRAIL_HEADINGS[3:])


def _project_name(name: str) -> str:
    return checked_name(re.sub(r"[^\w.]+", "-", name).strip("._-")[:64], "project")
