"""Following a link to a note of the same scope."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.link_targets import LinkTargets, split_wikilink
from aios_hooks.formats.text import one_line
from aios_hooks.recall.reading import READABLE_AREAS, note_text
from aios_hooks.recall.search.index_file import SUFFIXES
from aios_hooks.redact.redactor import redact
from aios_hooks.vault import layout
from aios_hooks.vault.files import files_below
from aios_hooks.vault.vault import Vault


def follow(vault: Vault, scope: str, link: str) -> dict[str, str]:
    """The `path` and `text` of the note that `link` names; for no link, of the Knowledge Map."""
    source = layout.knowledge_map(scope)
    paths = [path for area in READABLE_AREAS for path in files_below(vault, f"AIOS/{area}/{scope}")]
    target = split_wikilink(link.strip().removeprefix("[[").removesuffix("]]"))[0] or source
    path = LinkTargets(path for path in paths if path.lower().endswith(SUFFIXES)).resolve(target, source)
    if not path or not vault.is_direct(path):
        raise AiosError(
            f"Scope {scope} has no note {one_line(target)[:200]!r}, outside the queue, the log and the archive. "
            "Try `aios search`."
        )
    return {"path": path, "text": redact(note_text(vault, path))}
