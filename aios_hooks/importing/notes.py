"""Any folder of Markdown, or an Obsidian vault."""

from pathlib import Path

from aios_hooks.formats.text import one_line
from aios_hooks.gateway.notes.titles import file_title
from aios_hooks.importing.importer import Importer
from aios_hooks.importing.originals import files_below, markdown_at
from aios_hooks.vault.files import LEFT_OUT


def import_notes(importer: Importer, root: Path, scope: str) -> None:
    """The tree is kept, under the folder's own name, so that links between its notes still resolve."""
    left_out = set(files_below(root))
    has_notes = False
    for path in sorted(left_out):
        with importer.item(path):
            text = markdown_at(path)
            left_out.remove(path)
            importer.note("Wiki", scope, path.relative_to(root.parent).with_suffix("").as_posix(), text)
            has_notes = True
    if left_out and has_notes:
        _list_left_out(importer, root, scope, left_out)


def _list_left_out(importer: Importer, root: Path, scope: str, paths: set[Path]) -> None:
    """Name the attachments and other files that stay behind, so that a link to one is not taken for broken."""
    screen = importer.transaction.screen(scope)
    listing = f"AIOS/Wiki/{scope}/{file_title(screen.admit(root.name))}/{LEFT_OUT}"
    names = {screen.mask(one_line(path.relative_to(root).as_posix())) for path in paths}
    names.update(importer.transaction.read(listing).splitlines())
    importer.transaction.write(listing, "".join(f"{name}\n" for name in sorted(names)))
