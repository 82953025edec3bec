"""The files that wiring changes in a repo, and the receipt by which `unwire` gives back the very same bytes."""

import difflib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aios_hooks import machine
from aios_hooks.clients.registry import CLIENTS, adapter, permissions, wiring
from aios_hooks.clients.settings_file import read_text
from aios_hooks.errors import AiosError
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import append_lines, lines_of
from aios_hooks.policy.committed_links import committed_link_out, refuse_committed_link
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.repo.git import git
from aios_hooks.setup.wiring import allow_rules
from aios_hooks.setup.wiring.hook_entries import with_entries, without_entries
from aios_hooks.vault.layout import Project
from aios_hooks.vault.moved_repo import project_label
from aios_hooks.vault.vault import Vault

_BEGIN, _END = "aios:begin", "aios:end"


@dataclass(frozen=True)
class Change:
    """None stands for no file."""

    path: Path
    before: str | None
    after: str | None

    def diff(self) -> str:
        lines = [[line.rstrip("\r\n") for line in lines_of(text or "")] for text in (self.before, self.after)]
        return "\n".join(difflib.unified_diff(lines[0], lines[1], str(self.path), str(self.path), lineterm=""))


class RepoFiles:
    def __init__(self, vault: Vault, root: str) -> None:
        self._vault, self._root = vault, Path(root)
        self._receipt_path = _receipt_path(root)
        # clients: whether each is wired with --local. files: each one's text before wiring, and after. folders: ours.
        self._receipt: dict[str, Any] = {
            "clients": {},
            "allowed": [],  # the clients that may run AIOS's harmless commands unasked
            "files": {},
            "folders": [],
            **machine.load_state(self._receipt_path),
        }
        self._allowing: dict[str, bool] = {}
        checkout = checkout_at(root)
        self._exclude = Path(checkout.common_dir, "info/exclude") if checkout else None

    @staticmethod
    def wired_roots() -> list[str]:
        """Every repo wired on this machine, to any vault."""
        folder = f"{machine.state_dir()}/wired"
        return list(
            filter(None, (machine.load_state(f"{folder}/{x}").get("root", "") for x in machine.names_in(folder)))
        )

    @staticmethod
    def wired_clients(vault: Vault) -> set[str]:
        """The clients that any repo on this machine is wired to. A home folder that holds entries is no repo."""
        homes = {wiring(client).user_root() for client in CLIENTS}
        repos = set(RepoFiles.wired_roots()) - homes
        return {client for root in repos for client in RepoFiles(vault, root).clients if client in CLIENTS}

    @property
    def clients(self) -> dict[str, bool]:
        """The clients wired on this machine, and for each whether only locally."""
        return dict(self._receipt["clients"])

    @property
    def allowed(self) -> list[str]:
        return list(self._receipt["allowed"])

    def allow(self, client: str, *, wanted: bool) -> None:
        """Have `wiring` give a client its allow rules, or take them back. A tracked file is no place for them."""
        is_shared = allow_rules.local_rules(client) and self._is_tracked(adapter(client).LOCAL_SETTINGS)
        self._allowing[client] = wanted and not is_shared
        self._receipt["allowed"] = [other for other in self.allowed if other != client]
        if self._allowing[client] and permissions(client):
            self._receipt["allowed"].append(client)

    def take_over(self, old_root: str) -> None:
        """Go on from the receipt of the path from which the repo has moved. It is saved by `wire`."""
        old = RepoFiles(self._vault, old_root)._receipt

        def here(path: str) -> str:
            if not Path(path).is_relative_to(old_root):
                return path
            return str(self._root / Path(path).relative_to(old_root))

        self._receipt["clients"] = old["clients"]
        self._receipt["allowed"] = old["allowed"]
        self._receipt["files"] = {here(path): texts for path, texts in old["files"].items()}
        self._receipt["folders"] = [here(path) for path in old["folders"]]

    def wiring(self, project: Project, clients: dict[str, bool]) -> list[Change]:
        after: dict[Path, str | None] = {}
        private = []
        for client, local in clients.items():
            shared, own = adapter(client).SETTINGS, adapter(client).LOCAL_SETTINGS
            names = [own or shared] if local else list(filter(None, (shared, own)))
            if local and self._is_tracked(names[0]):
                raise AiosError(f"{names[0]} is tracked by git, so --local cannot leave tracked files alone.")
            for name in names:
                refuse_committed_link(self._root, self._root / name)
                after[self._root / name] = with_entries(
                    read_text(self._root / name) or "", str(self._root / name), client
                )
            if client in self._allowing and allow_rules.local_rules(client):
                after[self._root / own] = self._with_permissions(self._root / own, after[self._root / own], client)
            private += names if local else names[1:]
            if pointer := wiring(client).choose_pointer(self._root, self._is_tracked):
                after.update(self._pointing(project, pointer, wiring(client).POINTERS))
                private.append(pointer)
        if self._exclude:
            # The label lets the repo be recognised after a move.
            label = f"# Wired to {project_label(project.scope, project.name)} by AIOS."
            lines = [label, *(f"/{name}" for name in private)]
            after[self._exclude] = _with_block(read_text(self._exclude), lines, "# {}")
        # The exclusions come first, so that no private file is ever seen by git.
        return _changes(dict(reversed(after.items())))

    def unwiring(self) -> list[Change]:
        names = [name for x in CLIENTS for name in (adapter(x).SETTINGS, adapter(x).LOCAL_SETTINGS) if name]
        names += [name for x in CLIENTS for name in wiring(x).POINTERS if not (self._root / name).is_symlink()]
        names = [name for name in names if not committed_link_out(self._root, self._root / name)]
        paths = [self._root / name for name in names] + ([self._exclude] if self._exclude else [])
        if self._receipt["clients"]:  # what this machine's wiring did not touch is somebody else's
            paths = [path for path in paths if str(path) in self._receipt["files"]]
        return _changes({path: self._restored(path) for path in paths})

    def wire(self, changes: list[Change], clients: dict[str, bool]) -> None:
        for change in changes:
            known = str(change.path) in self._receipt["files"]
            self._receipt["files"][str(change.path)] = (
                self._restored(change.path) if known else change.before,
                change.after,
            )
            self._receipt["folders"] += [str(folder) for folder in change.path.parents if not folder.exists()]
        self._receipt.update(clients=clients, root=str(self._root))
        machine.save_state(self._receipt_path, self._receipt)
        self._sweep()
        _write(changes)

    def unwire(self, changes: list[Change]) -> None:
        self._sweep()
        _write(changes)
        for folder in sorted(set(self._receipt["folders"]), reverse=True):
            if os.path.isdir(folder) and not os.listdir(folder):
                os.rmdir(folder)
        machine.remove(self._receipt_path)

    def _with_permissions(self, path: Path, text: str | None, client: str) -> str:
        if self._allowing[client]:
            return allow_rules.with_rules(text or "", str(path), client)
        original, _ = self._receipt["files"].get(str(path), (text, None))
        return allow_rules.without_rules(text or "", str(path), original)

    def _sweep(self) -> None:
        """A `wire` that died may have left half a file in the repo."""
        for name in self._receipt["files"]:
            machine.remove_temporaries(os.path.realpath(name))

    def _restored(self, path: Path) -> str | None:
        """The file as it was before wiring, with whatever others have changed in it since."""
        now = read_text(path)
        recorded: tuple[str | None, str | None] = self._receipt["files"].get(str(path), (None, None))
        original, wired = recorded
        if now is None or now == original:
            return now
        if now == wired:
            return original
        if path.suffix == ".json":
            rest = allow_rules.without_rules(without_entries(now, str(path)), str(path), original)
        else:
            rest = "".join(_around_block(now))
        blanks = {"", *("".join(wiring(client).BLANK_SETTINGS.split()) for client in CLIENTS)}
        return None if rest != now and original is None and "".join(rest.split()) in blanks else rest

    def _pointing(self, project: Project, pointer: str, places: tuple[str, ...]) -> dict[Path, str | None]:
        """The chosen pointer file with our lines in it, and the client's other such files without them."""
        path = self._root / pointer
        # A link may lead to any file, such as another repo's pointer or the shell's profile.
        if path.is_symlink():
            raise AiosError(f"{path} is a link, and AIOS writes that file. Remove the link.")
        refuse_committed_link(self._root, path)
        others = [self._root / name for name in places if name != pointer]
        others = [other for other in others if not committed_link_out(self._root, other)]
        after = {other: self._restored(other) for other in others if not other.is_symlink()}
        after[path] = _with_block(read_text(path), self._pointer(project), "<!-- {} -->")
        return after

    def _pointer(self, project: Project) -> list[str]:
        return [
            f"This repo's memory is kept by AIOS: {project_label(project.scope, project.name)} in the vault at "
            f"`{self._vault.root}`.",
            "It is given to you when a session starts. If it was not, run `aios context`.",
        ]

    def _is_tracked(self, name: str) -> bool:
        return bool(self._exclude and git(str(self._root), "ls-files", "--", name))


def drop_receipt(root: str) -> None:
    machine.remove(_receipt_path(root))


def _receipt_path(root: str) -> str:
    return f"{machine.state_dir()}/wired/{short_hash(root)}"


def _changes(after: dict[Path, str | None]) -> list[Change]:
    changes = [Change(path, read_text(path), text) for path, text in after.items()]
    return [change for change in changes if change.before != change.after]


def _write(changes: list[Change]) -> None:
    for change in changes:
        path = change.path.resolve()  # a symlinked settings file stays a symlink
        if change.after is None:
            path.unlink(missing_ok=True)
        else:
            mode = path.stat().st_mode & 0o777 if path.exists() else 0o644
            machine.write_atomically(
                str(path), change.after.encode("utf-8", "surrogateescape"), mode, exact=path.exists()
            )


def _around_block(text: str) -> tuple[str, str]:
    """What stands before our marked block and after it. With no block, all the text is before."""
    lines = lines_of(text)
    marks = [line.strip("\ufeff#/<!-> \r\n") for line in lines]
    if _BEGIN not in marks or _END not in marks[marks.index(_BEGIN) :]:
        return text, ""
    end = marks.index(_END, marks.index(_BEGIN))
    start = end - marks[end::-1].index(_BEGIN)
    return "".join(lines[:start]), "".join(lines[end + 1 :])


def _with_block(text: str | None, lines: list[str], comment: str) -> str:
    before, after = _around_block(text or "")
    return append_lines(before, [comment.format(_BEGIN), *lines, comment.format(_END)]) + after
