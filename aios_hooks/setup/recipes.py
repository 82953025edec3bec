"""Installing the shipped commands, skills and subagents for the user, never over a file that is not ours."""

import hashlib
import json
from pathlib import Path

from aios_hooks import machine
from aios_hooks.clients.claude.plugin import is_in_plugin_data, is_plugin_enabled
from aios_hooks.clients.registry import DEFAULT_CLIENT, adapter
from aios_hooks.setup.bundle import bundled, files_in
from aios_hooks.setup.empty_folders import remove_empty_parents

_KINDS = ("commands", "skills", "agents")


def user_recipes() -> dict[str, bytes]:
    """By path under the client's folder. Those in a `vault/` subfolder belong in the vault's own .claude/."""
    if is_plugin_enabled() or is_in_plugin_data(Path(machine.package_parent())):
        return {}  # the plugin offers the same files
    found = {kind: files_in(bundled(kind)) for kind in _KINDS}
    return {f"{kind}/{x}": data for kind in _KINDS for x, data in found[kind].items() if not x.startswith("vault/")}


def vault_recipes() -> dict[str, bytes]:
    """By path under the vault's .claude/."""
    return {f"{kind}/{x}": data for kind in _KINDS for x, data in files_in(bundled(kind) / "vault").items()}


def install_recipes() -> list[str]:
    folder = adapter(DEFAULT_CLIENT).config_dir()
    return install_files(DEFAULT_CLIENT, {Path(folder, x): data for x, data in user_recipes().items()})


def install_files(group: str, wanted: dict[Path, bytes]) -> list[str]:
    """Make `wanted` the installed files of `group`. Returns a line for each file that was left as the user has it."""
    manifest = _manifest()
    ours = manifest.get(group, {})
    now, notes = {}, []
    for path, data in wanted.items():
        present = _hash(path.read_bytes()) if path.is_file() else None
        if present in (None, ours.get(str(path)), _hash(data)) and not path.is_symlink() and not path.is_dir():
            if present != _hash(data):
                machine.write_atomically(str(path), data, 0o644)
            now[str(path)] = _hash(data)
        else:
            notes.append(f"Kept your own {path}. Delete it and run `aios init` to get the shipped one.")
    for name, digest in ours.items():
        path = Path(name)
        if path not in wanted and path.is_file() and _hash(path.read_bytes()) == digest:
            path.unlink()
            remove_empty_parents(path)
    manifest[group] = now
    machine.write_atomically(str(_manifest_path()), json.dumps(manifest, indent=2).encode())
    return notes


def remove_installed_files() -> None:
    for group in _manifest():
        install_files(group, {})


def _manifest_path() -> Path:
    return Path(machine.install_dir(), "installed.json")


def _manifest() -> dict[str, dict[str, str]]:
    try:
        manifest = json.loads(_manifest_path().read_bytes())
    except (OSError, ValueError):
        return {}
    return {group: x for group, x in manifest.items() if isinstance(x, dict)} if isinstance(manifest, dict) else {}


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
