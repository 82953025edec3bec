"""What the place of a path says about it, outside any repo."""

import os

from aios_hooks.guard.scene import Scene, is_within

_TEMP = ("/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/var/folders")
_SYSTEM_CACHES = ("/var/cache", "/var/lib/apt/lists")
_HOME_CACHES = (
    *(".cache", ".npm", ".pnpm-store", ".yarn/cache", ".gradle/caches", ".m2/repository", ".cargo/registry"),
    *("go/pkg/mod", ".nuget/packages", ".bun/install/cache", ".local/share/pnpm/store", ".local/share/virtualenvs"),
    *(".cargo/git", ".gradle/daemon", ".gradle/wrapper", ".ivy2/cache", ".pub-cache", ".composer/cache", ".ccache"),
    *(".node-gyp", ".yarn/berry/cache", ".cocoapods/repos", ".conda/pkgs", ".hex/packages", "Library/pnpm/store"),
    *("Library/Caches", "Library/Developer/Xcode/DerivedData", "tmp"),
)
_PERSONAL = ("Documents", "Desktop", "Downloads", "Pictures", "Photos", "Movies", "Videos", "Music", "Library")
_KEYS = (".ssh", ".gnupg", ".aws", ".kube")


def is_temporary(path: str, scene: Scene) -> bool:
    """Inside a temp or cache folder. A HOME that lies in the temp folder is still a HOME."""
    if is_within(path, scene.home) and scene.home not in (*_TEMP, "/"):
        return any(is_within(path, os.path.join(scene.home, cache)) for cache in _HOME_CACHES)
    own = os.path.realpath(scene.env.get("TMPDIR") or "/tmp")
    in_temp = any(is_within(path, folder) and path != folder for folder in (*_TEMP, own) if folder != "/")
    return in_temp or any(is_within(path, folder) for folder in _SYSTEM_CACHES)


def is_vital(path: str, scene: Scene) -> bool:
    """The root, a top-level folder, HOME or anything that holds HOME."""
    return path.count("/") == 1 or is_within(scene.home, path)


def is_system(path: str, scene: Scene) -> bool:
    return not (is_within(path, scene.home) or is_within(path, scene.cwd) or is_temporary(path, scene))


def is_personal(path: str, scene: Scene) -> bool:
    """Directly in HOME, or among the user's documents and keys."""
    inside = any(is_within(path, os.path.join(scene.home, name)) for name in _PERSONAL + _KEYS)
    return inside or os.path.dirname(path) == scene.home


def true_spelling(path: str) -> str:
    """The path as the disk spells it. On a disk that ignores letter case, `readme.md` may name `README.md`."""
    folder, name = os.path.split(path)
    if not name or "\0" in path:
        return path
    folder = true_spelling(folder)
    has_other_spellings = name != name.swapcase() and os.path.lexists(os.path.join(folder, name.swapcase()))
    if has_other_spellings and os.path.lexists(path) and os.access(folder, os.R_OK):
        names = os.listdir(folder)
        if name not in names:
            name = next((each for each in names if each.casefold() == name.casefold()), name)
    return os.path.join(folder, name)


def repo_root(path: str) -> str | None:
    """The nearest folder, from `path` upwards, that holds a `.git`."""
    while not os.path.lexists(os.path.join(path, ".git")):
        if path == os.path.dirname(path):
            return None
        path = os.path.dirname(path)
    return path
