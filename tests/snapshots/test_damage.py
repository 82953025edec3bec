"""Damage that the guard cannot see, of 200 kinds: each way of harming a file, on each kind of unsaved file."""

import os
import random
import shutil
import stat

from aios_hooks.snapshots.history import history
from aios_hooks.snapshots.restore import restore

SYMLINK = None
# A name and a mode. The first three are also committed, with other content, and the fourth is staged.
FILES = {
    "src/app.py": 0o644,
    "bin/run": 0o755,
    "docs/a b.md": 0o664,
    "src/staged.py": 0o644,
    "notes.txt": 0o644,
    ".env": 0o600,
    "config/local.yml": 0o640,
    "uploads/photo.png": 0o644,
    "deep/er/and/deeper/x.c": 0o444,
    "-rf": 0o644,
    "odd/new\nline": 0o644,
    "odd/naïve \"q\" '日本'.md": 0o644,
    "odd/[a]*?:(glob).txt": 0o644,
    "odd/ space ": 0o700,
    "odd/" + "n" * 240: 0o644,
    "data/blob.bin": 0o644,
    "nested/work.py": 0o644,
    "links/to-notes": SYMLINK,
    "links/dangling": SYMLINK,
    ".hidden/rc": 0o600,
}


def overwrite(path, content):
    if path.is_symlink():
        path.unlink()
    else:
        path.chmod(0o644)
    path.write_bytes(content)


def content_of(path):
    return os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()


def overwrite_keeping_size_and_date(path, chooser):
    before = path.lstat()
    overwrite(path, chooser.randbytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace_by_rename(path, chooser):
    (path.parent / "fresh").write_text(f"template {chooser.random()}")
    (path.parent / "fresh").replace(path)


def replace_with_folder(path, _):
    path.unlink()
    path.mkdir()
    (path / "inside").write_text("generated")


def replace_with_symlink(path, _):
    path.unlink()
    path.symlink_to(os.devnull)


def remove_folder(path, _):
    if (path.parent / "README.md").exists():
        path.unlink()
    else:
        shutil.rmtree(path.parent)


def turn_folder_into_symlink(path, chooser):
    remove_folder(path, chooser)
    if not path.parent.exists():
        path.parent.symlink_to(os.path.expanduser("~/elsewhere"))


HARMS = [
    lambda path, _: path.unlink(),
    lambda path, _: overwrite(path, b""),
    lambda path, chooser: overwrite(path, chooser.randbytes(300)),
    lambda path, _: overwrite(path, content_of(path)[:5]),
    overwrite_keeping_size_and_date,
    replace_by_rename,
    replace_with_folder,
    replace_with_symlink,
    remove_folder,
    turn_folder_into_symlink,
]


def lay_out(repo, chooser):
    repo.commit(
        "Base", **dict.fromkeys(list(FILES)[:3], "committed\n"), **{".gitignore": ".env\nlocal.yml\nuploads/\n"}
    )
    repo.git("init", "-q", "nested")
    for name, mode in FILES.items():
        path = repo.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if mode is SYMLINK:
            path.symlink_to("../notes.txt" if "notes" in name else "nowhere at all")
            continue
        words = "\r\n".join(chooser.randbytes(6).hex() for _ in range(40)).encode()
        path.write_bytes(chooser.randbytes(300_000) if name.endswith((".bin", ".png")) else words)
        path.chmod(mode)
    repo.git("add", "src/staged.py")


def state_of(repo):
    return {name: (stat.filemode((repo.path / name).lstat().st_mode), content_of(repo.path / name)) for name in FILES}


def test_every_unsaved_file_comes_back_byte_for_byte_with_its_mode(repo, agent):
    chooser = random.Random(17)
    lay_out(repo, chooser)
    (repo.home.path / "elsewhere").mkdir()
    whole = state_of(repo)
    damages = [(harm, name) for harm in HARMS for name in FILES]
    chooser.shuffle(damages)
    assert len(damages) == 200
    for harm, name in damages:
        told = agent.call(lambda harm=harm, name=name: harm(repo.path / name, chooser))
        record = history(str(repo.path))[0]
        assert name in record.lost and f"aios restore {record.id}" in told, (harm, name)
        assert restore(record, []).failures == []
        assert state_of(repo) == whole, (harm, name)
        for aside in repo.path.rglob("*.before-*"):
            aside.unlink() if aside.is_symlink() else shutil.rmtree(aside)
        shutil.rmtree(record.store.records)
    assert not any((repo.home.path / "elsewhere").iterdir())
