"""Any folder of Markdown, or an Obsidian vault."""

from pathlib import Path

from aios_hooks.importing.importer import Importer
from aios_hooks.importing.originals import files_below, markdown_at


def import_notes(importer: Importer, root: Path, scope: str) -> None:
    """The tree is kept, under the folder's own name, so that links between its notes still resolve."""
    for path in files_below(root):
        with importer.item(path):
            name = path.relative_to(root.parent).with_suffix("").as_posix()
            importer.note("Wiki", scope, name, markdown_at(path))
