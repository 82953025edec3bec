"""Finding the vault, and reading its files, manifests and settings."""

import os
import stat

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.settings import DEFAULTS, parse_settings
from aios_hooks.formats.text import composed, decode, decode_loosely
from aios_hooks.vault import layout
from aios_hooks.vault.cache import Cache
from aios_hooks.vault.layout import Project
from aios_hooks.vault.letter_case import Spelling
from aios_hooks.vault.manifests import Scope, WiredRepo, read_repos, read_scopes, require_sound_walls
from aios_hooks.vault.people import People, own_address
from aios_hooks.vault.wired_here import is_wired_here

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_NOTE_BYTES = 10 << 20


class Vault:
    """A reader. It remembers the manifests and settings, so open one for each request."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self.state = state_folder(self.root)
        self.spelled = Spelling(self.root).on_disk
        self._settings: dict[str, Any] | None = None
        self._scopes: list[Scope] | None = None
        self._repos: list[WiredRepo] | None = None
        self._people: People | None = None

    @property
    def cache_folder(self) -> str:
        return f"{self.state}/cache"

    def cache(self, kind: str, *owner: str) -> Cache:
        """The cache of this kind that belongs to `owner`: a project's key, say, or a note's path."""
        return Cache(f"{self.cache_folder}/{kind}/{short_hash(*owner)}")

    def path(self, relative: str) -> str:
        return f"{self.root}/{self.spelled(relative)}"

    def resolved(self, relative: str) -> str:
        """Where a path leads once symlinks are followed, relative to the vault."""
        real = os.path.realpath(path := self.path(relative))
        return relative if real == path else os.path.relpath(real, self.root)

    def is_direct(self, relative: str) -> bool:
        """False behind a symlink, which could lead into another scope or out of the vault."""
        return self.resolved(relative) == relative

    def exists(self, relative: str = layout.SETTINGS) -> bool:
        return os.path.exists(self.path(relative))

    def read_bytes(self, relative: str, size: int = -1) -> bytes | None:
        try:
            status = os.stat(path := self.path(relative))
            if not stat.S_ISREG(status.st_mode):  # a pipe or a device would never end
                raise AiosError(f"{relative} cannot be read: it is a folder or a special file. Move it away.")
            if size < 0 and status.st_size > MAX_NOTE_BYTES:
                raise AiosError(f"{relative} is over the limit of 10 MB. Split it.")
            with open(path, "rb") as file:
                return file.read(size)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise AiosError(f"{relative} cannot be read: {error.strerror}.") from None

    def read(self, relative: str) -> str:
        """A file's text; empty when it is not there."""
        return decode(self.read_bytes(relative) or b"", relative)

    def read_start(self, relative: str, size: int) -> str:
        """The whole lines among a file's first `size` bytes."""
        data = self.read_bytes(relative, size) or b""
        text = decode_loosely(data)
        return text if len(data) < size else text[: text.rfind("\n") + 1]

    def notes_in(self, folder: str) -> list[str]:
        """The paths of the notes directly in `folder`."""
        return [f"{folder}/{name}" for name in machine.names_in(self.path(folder)) if name.lower().endswith(".md")]

    def project_notes(self, scope: str) -> list[str]:
        """The paths of a scope's project notes, without their conflict copies."""
        from aios_hooks.vault.stray_notes import conflict_copies

        folder = f"AIOS/Projects/{scope}"
        names = [path.rpartition("/")[2] for path in self.notes_in(folder)]
        copies = conflict_copies(self, folder, names)
        return [f"{folder}/{name}" for name in names if name not in copies]

    def setting(self, key: str, project: Project | None = None) -> "Any":
        """The project's value, else its scope's, else the vault's, else the default."""
        values = self.settings()["values"]
        for owner in (project.key, project.scope, "") if project else ("",):
            if key in values.get(owner, ()):
                return values[owner][key]
        return DEFAULTS[key]

    def keeps_words(self, project: Project) -> bool:
        """Whether the user lets what was said in the project's sessions be kept."""
        return bool(self.setting("digest.enabled", project) and self.setting("digest.excerpts", project))

    def settings(self) -> "dict[str, Any]":
        """Cached on disk beside the text it came from, because importing a TOML parser costs a hook too much."""
        if self._settings is None:
            text = self.read(layout.SETTINGS)
            cache, stamp = self.cache("settings"), [text, *DEFAULTS]
            self._settings = cache.load(stamp)
            if not self._settings:
                self._settings = parse_settings(text, self.path(layout.SETTINGS))
                cache.save(self._settings, stamp)
        return self._settings

    @property
    def scopes(self) -> list[Scope]:
        if self._scopes is None:
            text, name = self.read(layout.SCOPES), self.path(layout.SCOPES)
            scopes = read_scopes(text, name)
            require_sound_walls(scopes, text, name)
            self._scopes = scopes
        return self._scopes

    @property
    def repos(self) -> list[WiredRepo]:
        if self._repos is None:
            self._repos = read_repos(self.read(layout.REPOS), self.path(layout.REPOS))
        return self._repos

    @property
    def people(self) -> People:
        if self._people is None:
            # Read as a plain vault, since a reader that is held to its grants must know whose notes are whose too.
            table = decode(Vault.read_bytes(self, layout.PEOPLE) or b"", layout.PEOPLE)
            self._people = People(table, own_address(self.root, self.state)) if table else People()
        return self._people

    def scope_note(self, scope: str, name: str) -> str:
        """The path of this person's profile, or of a note of the scope's learnings."""
        return layout.scope_note(scope, name, self.people.mark)

    def scope_notes(self, scope: str) -> list[str]:
        return layout.scope_notes(scope, self.people.mark)

    def projects(self, scope: str = "") -> list[Project]:
        """Every project with a note, a queue or a wired repo, each with a checkout if this machine has one."""
        found = []
        for name in [scope] if scope else [each.name for each in self.scopes]:
            names = {path.rpartition("/")[2][:-3] for path in self.project_notes(name)}
            names.update(x for x in machine.names_in(self.path(f"AIOS/Queue/{name}")) if layout.is_name(x))
            names.update(repo.name for repo in self.repos if repo.scope == name)
            found += [self.project(name, each) for each in sorted({composed(x).lower() for x in names})]
        return found

    def project(self, scope: str, name: str) -> Project:
        """The project, with a checkout only if one was wired on this machine: git is run there."""
        for row in self.repos:
            if (row.scope, row.name) == (scope, name) and is_wired_here(row):
                return Project(scope, name, row.path)
        return Project(scope, name)


def state_folder(root: str) -> str:
    """Where this machine keeps what it derives from the vault at `root`."""
    return f"{machine.state_dir()}/vaults/{short_hash(root)}"


def chosen_root() -> str:
    """The vault that the user named, by $AIOS_VAULT or `aios init`; empty if neither."""
    if root := os.environ.get("AIOS_VAULT"):
        return os.path.expanduser(root)
    record = f"{machine.config_dir()}/vault"
    try:
        with open(record, "rb") as file:
            root = os.path.expanduser(decode(file.read(), record).strip(" \r\n"))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    if root and (not root.startswith("/") or "\0" in root or "\n" in root):
        raise AiosError(f"{record} must hold the vault's full path. Delete it, and run `aios init DIR`.")
    return root


def find_vault() -> Vault:
    """Where the vault should be, whether or not it is there."""
    return Vault(chosen_root() or f"{machine.home()}/aios-vault")


def open_vault(root: str = "") -> Vault:
    """The vault, known to be there and in a format that this version reads."""
    vault = Vault(root) if root else find_vault()
    if not vault.exists():
        if not root and os.environ.get("AIOS_VAULT"):
            raise AiosError(f"There is no vault at {vault.root}. Correct or unset AIOS_VAULT, or run `aios init`.")
        raise AiosError(f"There is no vault at {vault.root}. Run `aios init`, or `aios init DIR` if it has moved.")
    vault.settings()
    return vault
