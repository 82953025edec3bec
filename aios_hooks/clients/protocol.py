"""What a client's folder holds. Each protocol is one module of it, so that a hook imports only what it needs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from aios_hooks.clients.event import Event, Reply
from aios_hooks.clients.past_session import PastSession

if TYPE_CHECKING:
    from aios_hooks.capture.transcript import Item


class Traits(Protocol):
    """`__init__.py`: plain facts about the client. The guard reads those of every client, so it imports nothing new."""

    TITLE: str  # as its users call it
    PROGRAMS: tuple[str, ...]  # one of these on PATH means that it is installed

    SETTINGS: str  # the file in a repo that holds the hook entries, or a plugin (*.js), and may be committed
    LOCAL_SETTINGS: str  # a second, private file, if the client has one
    # By our name for a hook, which stands in users' repos and so never changes: its event, matcher and timeout.
    HOOKS: dict[str, tuple[str, str, int]]
    CONTEXT_BEFORE_TOOL: bool  # whether the context in a pre-tool reply reaches the model
    LATE_TRANSCRIPT: bool  # whether the end of a transcript may be written only after the last hook
    # If it runs Claude Code's entries too: the keys in its payloads, or the variables of its hooks, that give it away.
    GUEST_MARKS: tuple[str, ...]

    SHELL_VARIABLES: tuple[str, ...]  # set for the commands that its model runs, and never in a person's shell
    HOME_VARIABLES: tuple[str, ...]  # they move its own folder
    FOLDERS: tuple[str, ...]  # its own folders in a repo
    CONTROL_FILES: tuple[str, ...]  # as FOLDER/NAME: the files that decide whether hooks run
    HOOK_SWITCHES: tuple[str, ...]  # the keys in those files that turn hooks off
    SECRET_FILES: tuple[str, ...]  # how the paths of its logins end
    INSTRUCTION_FILES: tuple[str, ...]  # it loads unasked at least the first of these that a folder has

    def config_dir(self) -> str:
        """The client's own folder on this machine."""


class Dialect(Protocol):
    """`dialect.py`: the client's hook calls, translated. Every hook waits on this import."""

    def parse(self, payload: dict[str, Any]) -> Event:
        """The event that a hook's payload describes."""

    def render(self, hook: str, reply: Reply) -> str:
        """What the hook prints, so that the client acts on the reply."""


class TranscriptReader(Protocol):
    """`transcript.py`: the client's record of a session."""

    def read_record(self, record: dict[str, Any]) -> "list[Item]":
        """The user's words, the agent's words, and the commands and outcomes in one record."""


class SessionDatabase(Protocol):
    """`database.py`, only for a client that keeps no transcript files. A transcript is then named `FILE.db/SESSION`."""

    def end_of(self, transcript: str) -> int:
        """The place after the session's last record."""

    def bytes_after(self, transcript: str, place: int) -> int:
        """How much there is to read."""

    def records_after(self, transcript: str, place: int) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each later record, with the place after it."""


class History(Protocol):
    """`history.py`: what the client has kept about a repo. It is read, and never changed."""

    def past_sessions(self, checkouts: Iterable[str]) -> list[PastSession]:
        """The sessions that may have run in these folders or below. The caller decides by each one's `folder`."""


class Wiring(Protocol):
    """`wiring.py`: what `aios wire` writes for the client, and what would keep the client from acting on it."""

    ALLOWS_COMMENTS: bool  # in its settings files
    BLANK_SETTINGS: str  # what a new settings file holds before the entries go in; of a plugin, all of it
    POINTERS: tuple[str, ...]  # private instruction files, one of which names the vault
    TAKES_COMMANDS: bool  # whether it reads our slash commands and subagents as they are; otherwise it gets skills
    CAVEAT: str  # told to whoever first writes entries that may be committed

    def entry_command(self, hook: str) -> str:
        """The shell line that calls a hook: the same on every machine, and silent on one without AIOS."""

    def entry(self, hook: str) -> dict[str, Any]:
        """What is added to the list of the hook's event, in a settings file."""

    def choose_pointer(self, root: Path, is_tracked: Callable[[str], bool]) -> str:
        """Which of POINTERS suits this repo, or nothing."""

    def user_root(self) -> str:
        """The folder whose SETTINGS must hold the entries too, for a start in a subfolder, or nothing."""

    def skills_folder(self) -> Path:
        """Where the client looks for the user's skills."""

    def withheld_consent(self, root: Path) -> str:
        """Why the client would skip a repo's hooks, and what the user can do. Empty when it will run them."""

    def worktree_fault(self, worktree: Path) -> str:
        """Why the client would run no hooks in a linked worktree of a wired repo, or nothing."""


class Memory(Protocol):
    """`memory.py`, if the client keeps notes about a repo by itself. Every start waits on this import."""

    def folder(self, checkout: str) -> str:
        """Where its Markdown notes about a repo are or would be, or nothing."""

    def is_loaded(self, checkout: str) -> bool:
        """Whether it gives those notes to its own agent."""


class Permissions(Protocol):
    """`permissions.py`, if the client asks before it runs a command, and can be told in private not to."""

    def local_rules(self, commands: list[str]) -> list[str]:
        """What allows these commands, for `permissions.allow` in its LOCAL_SETTINGS."""

    def user_files(self, commands: list[str]) -> dict[Path, bytes]:
        """What allows these commands, as whole files in its own folder."""
