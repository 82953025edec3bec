"""Where things stand in a vault. Paths are relative to its root, with forward slashes."""

SETTINGS = "AIOS/Systems/aios.toml"
SCOPES = "AIOS/Systems/layers.tsv"
REPOS = "AIOS/Systems/repo-layers.tsv"
GRANTS = "AIOS/Systems/clients.tsv"
PEOPLE = "AIOS/Systems/people.tsv"
MASTER_PROMPT = "AGENTS.md"

PROFILES = ("identity", "style", "priorities", "domain", "preferences")
LEARNINGS = ("learnings", "corrections", "decisions", "backlog")
SCOPED_AREAS = ("Maps", "Context", "Projects", "Learnings", "Sources", "Wiki", "References", "Queue", "Log", "Archive")


class Project:
    """Where a request lands. `name` is empty for a whole scope, and `checkout` when no code is at hand."""

    __slots__ = ("checkout", "name", "scope")

    def __init__(self, scope: str, name: str = "", checkout: str = "") -> None:
        self.scope, self.name, self.checkout = scope, name, checkout

    @property
    def key(self) -> str:
        return f"{self.scope}/{self.name}" if self.name else self.scope

    @property
    def note(self) -> str:
        return f"AIOS/Projects/{self.key}.md"

    @property
    def queue(self) -> str:
        return f"AIOS/Queue/{self.key}"

    @property
    def ingested(self) -> str:
        """Holds a folder a month, so that the latest digests are found without listing them all."""
        return f"AIOS/Archive/{self.scope}/digests/{self.name}"

    @property
    def forgotten_precedents(self) -> str:
        """Lists the id of each precedent that the user has had forgotten."""
        return f"AIOS/Archive/{self.scope}/forgotten/{self.name}.md"


def scope_note(scope: str, name: str, mark: str = "") -> str:
    """One of PROFILES or LEARNINGS. Each person has profiles of their own: `mark` is as `People.mark`."""
    if name in PROFILES:
        return f"AIOS/Context/{scope}/{name}{mark}.md"
    return f"AIOS/Learnings/{scope}/{name}.md"


def scope_notes(scope: str, mark: str = "") -> list[str]:
    return [scope_note(scope, name, mark) for name in PROFILES + LEARNINGS]


def name_and_mark(path: str) -> tuple[str, str]:
    """`identity` and `~k7m2q9ab` for `identity~k7m2q9ab.md`. A digest's `+suffix` is part of neither."""
    name, tilde, person = path.rpartition("/")[2].partition(".")[0].partition("+")[0].partition("~")
    return name, tilde + person


def is_personal(path: str) -> bool:
    """Whether the file is one person's: a digest, or a profile with its retired facts and its cues."""
    area = area_and_scope(path)[0]
    below = path.split("/", 3)[-1]
    if area == "Queue" or (area == "Archive" and below.startswith("digests/")):
        return True
    folder = below.rpartition("/")[0]
    holds_profiles = (area, folder) in (("Context", ""), ("Archive", "facts/Context"), ("Maps", "cues/Context"))
    return holds_profiles and name_and_mark(path)[0].lower() in PROFILES


def with_mark(path: str, mark: str) -> str:
    """The path of a personal file, as another person's."""
    folder, _, file = path.rpartition("/")
    name, old_mark = name_and_mark(path)
    return f"{folder}/{name}{mark}{file[len(name + old_mark) :]}"


def hot_note(scope: str) -> str:
    return f"AIOS/Wiki/{scope}/hot.md"


def knowledge_map(scope: str) -> str:
    return f"AIOS/Maps/{scope}/Knowledge Map.md"


def retired_note(path: str) -> str:
    """Where the superseded and retracted facts of a note go."""
    _, area, scope, name = path.split("/", 3)
    return f"AIOS/Archive/{scope}/facts/{area}/{name}"


def cues_file(path: str) -> str:
    """Where the cues of a note's facts stand. It is no Markdown, so that no search, link or graph takes it in."""
    _, area, scope, name = path.split("/", 3)
    return f"AIOS/Maps/{scope}/cues/{area}/{name[:-3]}.tsv"


def cued_note(path: str) -> str:
    """The note whose cues `path` holds."""
    _, _, scope, _, area, name = path.split("/", 5)
    return f"AIOS/{area}/{scope}/{name[:-4]}.md"


def is_cues_file(path: str) -> bool:
    parts = path.lower().split("/")
    return area_and_scope(path)[0] == "Maps" and len(parts) == 6 and parts[3] == "cues" and parts[5].endswith(".tsv")


def log_note(scope: str, day: str) -> str:
    return f"AIOS/Log/{scope}/{day}.md"


def area_and_scope(path: str) -> tuple[str, str]:
    """In any letter case, as files are found. Both are empty for a path that belongs to no scope."""
    parts = path.split("/")
    area = parts[1].capitalize() if len(parts) > 3 and parts[0].upper() == "AIOS" else ""
    return (area, parts[2].lower()) if area in SCOPED_AREAS else ("", "")


def is_name(name: str) -> bool:
    """Whether `name` can name a scope or a project: safe as a folder, a manifest cell and a wikilink."""
    return (
        0 < len(name) <= 64 and name[0].isalnum() and all(c.isalnum() or c in "._-" for c in name) and name[-1] != "."
    )
