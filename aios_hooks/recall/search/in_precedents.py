"""Precedents in a search: commits are found in their own index, and a passage of a digest is given its id."""

from aios_hooks.recall.precedents.index import open_index
from aios_hooks.recall.precedents.precedent import COMMIT, Precedent
from aios_hooks.recall.search.query import Query
from aios_hooks.recall.search.ranking import Hit
from aios_hooks.vault import digests
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from aios_hooks.words.terms import terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ROWS_A_TERM = 1000
_COMMITS = 20
_MATCHED_CHARACTERS = 40


class CommitHit(Hit):
    """A commit has no note, so its path is that of its project's note."""

    def __init__(self, project: Project, commit: Precedent) -> None:
        blocks = [text for _, text in commit.lines]
        row = ("", "\n".join(map(terms_of, blocks)), "\n".join(blocks), commit.time[:10], "")
        super().__init__(project.note, commit.row, "current", row)
        self.commit = commit
        self.weight = 0.75  # as a digest's


def commit_hits(vault: Vault, project: Project, query: Query) -> list[Hit]:
    """The commits with a reason that are likeliest to answer, not yet ranked."""
    if project.name and (index := open_index(vault, project)):
        with index:
            rough: dict[int, float] = {}
            for term in query.terms:
                rows = index.rows_holding(term, COMMIT, _ROWS_A_TERM)
                for row in rows:
                    rough[row] = rough.get(row, 0) + len(rows) ** -0.25
            likeliest = sorted(rough, key=rough.__getitem__, reverse=True)[:_COMMITS]
            return [CommitHit(project, commit) for commit in index.at(likeliest)]
    return []


def precedent_keys(vault: Vault, at_hand: Project, hit: Hit) -> "dict[str, Any] | None":
    """The keys that a hit's record gains if it quotes a precedent. None if that precedent was forgotten."""
    project = at_hand if isinstance(hit, CommitHit) else _project_of_digest(hit.path)
    if not project:
        return {}
    if not isinstance(hit, CommitHit) and _quotes_forgotten_words(vault, project, hit):
        return None
    if index := open_index(vault, project):
        from aios_hooks.recall.precedents import later, quoting
        from aios_hooks.recall.precedents.vetting import Vetting

        with index:
            if isinstance(hit, CommitHit):
                quoted = [hit.commit]
            else:
                passages = index.of_session(digests.session_name(hit.path))
                quoted = [each for each in passages if _quotes_any(hit, [text for _, text in each.lines])]
            vetting = Vetting(vault, project)
            if any(map(vetting.is_forgotten, quoted)):
                return None
            if quoted:
                amendments = filter(vetting.allows, later.amendments(index, quoted[-1], {}))
                keys = {"precedent": quoted[-1].id, "from": quoting.title(quoted[-1])}
                return {**keys, "later": [each.id for each in amendments]}
    return {}


def _project_of_digest(path: str) -> Project | None:
    parts = path.split("/")
    if len(parts) == 5 and parts[:2] == ["AIOS", "Queue"]:
        return Project(parts[2], parts[3])
    if len(parts) == 7 and parts[:2] == ["AIOS", "Archive"] and parts[3] == "digests":
        return Project(parts[2], parts[4])
    return None


def _quotes_forgotten_words(vault: Vault, project: Project, hit: Hit) -> bool:
    if not vault.exists(project.forgotten_precedents):
        return False
    from aios_hooks.recall.precedents.forgotten import forgotten_lines

    return _quotes_any(hit, list(forgotten_lines(vault, project, [hit.path])))


def _quotes_any(hit: Hit, texts: list[str]) -> bool:
    endings = [block.split(": ", 1)[-1][-_MATCHED_CHARACTERS:] for block in hit.text.split("\n")]
    return any(
        text.endswith(ending) or (len(ending) == _MATCHED_CHARACTERS and ending in text)
        for ending in filter(None, endings)
        for text in texts
    )
