"""Reading a project's digests, queued or ingested. A digest's name begins with its session's start, in UTC."""

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import Turn, parse_turns
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_UNREAD = ".unread"


def queued(vault: Vault, project: Project) -> list[str]:
    """Paths, oldest first."""
    return vault.notes_in(project.queue)


def archived(vault: Vault, project: Project, latest: int | None = None) -> list[str]:
    """Paths, oldest first: all of them, or the `latest` few."""
    paths: list[str] = []
    for month in reversed(machine.names_in(vault.path(project.ingested))):
        paths = vault.notes_in(f"{project.ingested}/{month}") + paths
        if latest and len(paths) >= latest:
            return paths[-latest:]
    return paths


def session_name(path: str) -> str:
    """A queued file may carry a `+suffix`: it is then a further part of the same session's digest."""
    return path.rpartition("/")[2][:-3].partition("+")[0]


def archive_path(project: Project, path: str) -> str:
    name = session_name(path)
    return f"{project.ingested}/{name[:7]}/{name}.md"


def unread_path(project: Project, path: str) -> str:
    """The file beside an archived digest that lists those of its turns that no model has read."""
    return archive_path(project, path)[:-3] + _UNREAD


def unread(vault: Vault, project: Project, months: int = 0) -> list[str]:
    """The archived digests with turns that no model has read, oldest first: all, or those of the latest `months`."""
    paths = []
    for month in machine.names_in(vault.path(project.ingested))[-months:]:
        folder = f"{project.ingested}/{month}"
        names = machine.names_in(vault.path(folder))
        marked = {f"{name.removesuffix(_UNREAD)}.md" for name in names if name.endswith(_UNREAD)}
        paths += [f"{folder}/{name}" for name in names if name in marked]  # a digest may have been deleted by hand
    return paths


def latest_sessions(vault: Vault, project: Project, number: int, problems: list[str]) -> list[list[Turn]]:
    """The turns of the sessions that were active last, the latest first."""
    sessions: dict[str, dict[str, Turn]] = {}
    for path in archived(vault, project, number + 2) + queued(vault, project)[-number - 2 :]:
        try:
            text = vault.read(path)
        except AiosError as error:
            problems.append(str(error))
            continue
        sessions.setdefault(session_name(path), {}).update((turn.id, turn) for turn in parse_turns(text[-30_000:]))
    ordered = [sorted(turns.values(), key=lambda turn: turn.time) for _, turns in sorted(sessions.items()) if turns]
    return sorted(ordered, key=lambda turns: turns[-1].time)[::-1][:number]
