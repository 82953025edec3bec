"""Making several files change as one, whenever the writer dies.

New contents are staged under .git/aios, and a journal names them. Until the journal exists nothing has changed; once it
does, only renames remain, and the next writer finishes them. The paths then wait in `pending` until git has them.
If a file was edited by hand in between, the journal is renamed `undoing`, and the old contents go back.
"""

import errno
import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any

from aios_hooks import machine
from aios_hooks.gateway.store.queue import release
from aios_hooks.gateway.store.vault_git import VaultGit

_UNDO_DEPTH = 100


def digest_of(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def bytes_at(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


class Journal:
    """Use it only under the vault's lock."""

    def __init__(self, git: VaultGit) -> None:
        self._git = git
        self._root = Path(git.root)
        self._folder = git.git_dir / "aios"

    def stage(
        self,
        files: dict[str, tuple[bytes | None, bytes | None]],
        consumed: dict[str, list[str]],
        commit: dict[str, Any],
        executable: dict[str, bool] | None = None,
    ) -> None:
        """`files` gives each path's content before and after, and `consumed` each queued digest's ingested turns.

        With `advance` in `commit`, as [from, to], the files are those of a commit that exists, and HEAD moves to it.
        """
        staged = self._folder / "staged"
        _discard(staged)
        staged.mkdir()
        try:
            steps = []
            for number, (path, (before, after)) in enumerate(files.items()):
                digests = {"before": digest_of(before), "after": digest_of(after)}
                steps.append({"path": path, **digests, "staged": None if after is None else str(number)})
                target = self._root / path
                if before is not None:
                    (staged / f"{number}.before").write_bytes(before)
                    if target.exists():
                        shutil.copymode(target, staged / f"{number}.before")
                if after is not None:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    _write_durably(staged / str(number), after)
                    if before is not None:
                        shutil.copymode(staged / f"{number}.before", staged / str(number))
                    if executable and path in executable:
                        _set_executable(staged / str(number), executable[path])
                    if not os.access(target.parent, os.W_OK):
                        raise PermissionError(13, "Permission denied", str(target.parent))
            _write_durably(
                staged / "journal", json.dumps({"steps": steps, "consumed": consumed, "commit": commit}).encode()
            )
        except OSError:
            shutil.rmtree(staged, ignore_errors=True)
            raise
        os.replace(staged / "journal", self._folder / "journal")

    def finish(self) -> bool:
        """Carry out the journal, if there is one. Doing so twice is harmless.

        False when someone has edited one of its files meanwhile. Their edit wins, and the whole change is taken back.
        """
        if journal := self._load("journal"):
            if all(self._apply(step) for step in journal["steps"]):
                for path, turn_ids in journal["consumed"].items():
                    release(self._root / path, set(turn_ids))
                self._save("pending", _joined(self._load("pending"), journal["commit"]))
            else:
                os.replace(self._folder / "journal", self._folder / "undoing")
        _discard(self._folder / "journal")
        if undoing := self._load("undoing"):
            for number, step in enumerate(undoing["steps"]):
                self._take_back(step, self._folder / "staged" / f"{number}.before")
        _discard(self._folder / "undoing")
        _discard(self._folder / "staged")
        return not undoing

    def commit_pending(self) -> str:
        if not (pending := self._load("pending")):
            _discard(self._folder / "pending")
            return ""
        if "advance" in pending and self._git.advance(*pending["advance"]):
            commit = str(pending["advance"][1])
            if pending["undoable"]:
                self._add_undoable(commit)
        else:
            noted = self._add_undoable if pending["undoable"] else None
            commit = self._git.commit(pending["paths"], pending["message"], before_landing=noted)
        (self._folder / "pending").unlink()
        return commit

    @property
    def waiting(self) -> bool:
        """Whether a change is in the files, but git could not take it yet."""
        return bool(self._load("pending"))

    def undoable(self) -> list[str]:
        """This clone's own changes, the latest last: `aios undo` never reverts a teammate's."""
        return list(self._load("undo").get("commits", []))

    def drop_undoable(self, commit: str) -> None:
        self._save("undo", {"commits": [each for each in self.undoable() if each != commit]})

    def _add_undoable(self, commit: str) -> None:
        self._save("undo", {"commits": [*(x for x in self.undoable()[-_UNDO_DEPTH:] if x != commit), commit]})

    def _apply(self, step: dict[str, Any]) -> bool:
        """False when the file was edited by hand before its turn came."""
        target = (self._root / step["path"]).resolve()
        staged = self._folder / "staged" / step["staged"] if step["staged"] else None
        if staged and not staged.exists():
            return True
        if (found := digest_of(bytes_at(target))) != step["before"]:
            return bool(found == step["after"])
        if staged:
            _move(staged, target)
        else:
            target.unlink(missing_ok=True)
        return True

    def _take_back(self, step: dict[str, Any], before: Path) -> None:
        target = (self._root / step["path"]).resolve()
        if digest_of(bytes_at(target)) == step["after"] and digest_of(bytes_at(before)) == step["before"]:
            if step["before"]:
                _move(before, target)
            else:
                target.unlink()

    def _load(self, name: str) -> dict[str, Any]:
        """A record that is missing or damaged reads as empty."""
        try:
            value: dict[str, Any] = json.loads((self._folder / name).read_bytes())
            return value if _is_sound(name, value) else {}
        except (FileNotFoundError, IsADirectoryError, ValueError, LookupError, TypeError, AttributeError):
            return {}

    def _save(self, name: str, value: dict[str, Any]) -> None:
        machine.write_atomically(str(cleared(self._folder / name)), json.dumps(value).encode(), 0o644)


def cleared(path: Path) -> Path:
    """`path`, a file in .git/aios, once nothing of the wrong kind stands in its way."""
    if path.parent.is_file():
        path.parent.unlink(missing_ok=True)
    path.parent.mkdir(exist_ok=True)
    if path.is_dir():
        _discard(path)
    return path


def _is_sound(name: str, record: dict[str, Any]) -> bool:
    """It may also raise, for a record of another shape."""
    if name == "undo":
        return _is_text_list(record["commits"])
    if name == "pending":
        return _is_text_list(record["paths"]) and isinstance(record["message"], str) and "undoable" in record
    steps = [[x["path"], x["before"], x["after"], x["staged"] or ""] for x in record["steps"]]
    return all(map(_is_text_list, [*steps, *record["consumed"].values()])) and _is_sound("pending", record["commit"])


def _is_text_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _joined(waiting: dict[str, Any], commit: dict[str, Any]) -> dict[str, Any]:
    if not waiting or waiting == commit:
        return commit
    paths = sorted({*waiting["paths"], *commit["paths"]})
    undoable = waiting["undoable"] and commit["undoable"]
    return {"paths": paths, "message": "Record the writes that waited for git", "undoable": undoable}


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # The vault's .git is on another disk. A plain copy could be seen, or left, half written.
        machine.write_atomically(str(target), source.read_bytes(), source.stat().st_mode & 0o777)
        source.unlink()


def _discard(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _set_executable(path: Path, executable: bool) -> None:
    mode = path.stat().st_mode & 0o666
    path.chmod(mode | (mode & 0o444) >> 2 if executable else mode)
