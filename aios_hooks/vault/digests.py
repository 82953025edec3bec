"""Reading a project's digests, queued or ingested. A digest's name begins with its session's start, in UTC.

In a vault of several people, only this person's are listed.
"""

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.clock import believed
from aios_hooks.formats.digest import Turn, parse_turns
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_UNREAD = ".unread"


def queued(vault: Vault, project: Project) -> list[str]:
    """Paths, oldest first."""
    return sorted(_own(vault, vault.notes_in(project.queue)), key=lambda path: believed(session_name(path)))


def archived(vault: Vault, project: Project, latest: int | None = None) -> list[str]:
    """Paths, oldest first: all of them, or the `latest` few."""
    paths: list[str] = []
    for month in reversed(_months(vault, project)):
        paths = _own(vault, vault.notes_in(f"{project.ingested}/{month}")) + paths
        if latest and len(paths) >= latest:
            return paths[-latest:]
    return paths


def _months(vault: Vault, project: Project) -> list[str]:
    """The folders of the archived digests, oldest first."""
    return sorted(machine.names_in(vault.path(project.ingested)), key=believed)


def session_name(path: str) -> str:
    """A queued file may carry a `+suffix`: it is then a further part of the same session's digest."""
    return path.rpartition("/")[2][:-3].partition("+")[0].partition("~")[0]


def queue_path(vault: Vault, project: Project, name: str) -> str:
    """Where this person's session of that name is queued."""
    return f"{project.queue}/{name}{vault.people.mark}.md"


def archive_path(project: Project, path: str) -> str:
    name = session_name(path)
    return f"{project.ingested}/{name[:7]}/{name}{layout.name_and_mark(path)[1]}.md"


def unread_path(project: Project, path: str) -> str:
    """The file beside an archived digest that lists those of its turns that no model has read."""
    return archive_path(project, path)[:-3] + _UNREAD


def unread(vault: Vault, project: Project, months: int = 0) -> list[str]:
    """The archived digests with turns that no model has read, oldest first: all, or those of the latest `months`."""
    paths = []
    for month in _months(vault, project)[-months:]:
        folder = f"{project.ingested}/{month}"
        names = machine.names_in(vault.path(folder))
        marked = {f"{name.removesuffix(_UNREAD)}.md" for name in names if name.endswith(_UNREAD)}
        paths += [f"{folder}/{name}" for name in names if name in marked]  # a digest may have been deleted by hand
    return _own(vault, paths)


def of_latest_sessions(vault: Vault, project: Project, number: int) -> list[str]:
    """The digests, archived or queued, among which are those of the `number` sessions that were active last."""
    return archived(vault, project, number + 2) + queued(vault, project)[-number - 2 :]


def latest_sessions(vault: Vault, project: Project, number: int, problems: list[str]) -> list[list[Turn]]:
    """The turns of the sessions that were active last, the latest first."""
    sessions: dict[str, dict[str, Turn]] = {}
    for path in of_latest_sessions(vault, project, number):
        try:
            text = vault.read(path)
        except AiosError as error:
            problems.append(str(error))
            continue
        sessions.setdefault(session_name(path), {}).update((turn.id, turn) for turn in parse_turns(text[-30_000:]))
    ordered = [
        sorted(turns.values(), key=lambda turn: believed(turn.time)) for _, turns in sorted(sessions.items()) if turns
    ]
    return sorted(ordered, key=lambda turns: believed(turns[-1].time))[::-1][:number]


def turns_of_session(vault: Vault, project: Project, paths: list[str]) -> list[Turn]:
    """The turns in these digests of one session, and in its archived one, oldest first."""
    turns: dict[str, Turn] = {}
    for path in dict.fromkeys([archive_path(project, paths[0]), *paths]):
        try:
            text = vault.read(path) if vault.is_direct(path) else ""
        except AiosError:
            continue  # a session's start tells of a digest that cannot be read
        turns.update((turn.id, turn) for turn in parse_turns(text))
    return sorted(turns.values(), key=lambda turn: turn.time)


def by_session(paths: list[str]) -> dict[str, list[str]]:
    """These digests, by their session's name."""
    sessions: dict[str, list[str]] = {}
    for path in paths:
        sessions.setdefault(session_name(path), []).append(path)
    return sessions


def _own(vault: Vault, paths: list[str]) -> list[str]:
    people = vault.people
    return [path for path in paths if not people.is_anothers(path)] if people.persons else paths
