"""A machine on which AIOS gets installed for real, offline."""

import os
import shutil
import sys
from pathlib import Path

from uv import find_uv_bin

from tests.harness import unavailable
from tests.scratch import ROOT, Home

TOOLS = {"pipx": shutil.which("pipx"), "uv": find_uv_bin()}
SHIPPED = (
    ".claude-plugin", "aios_hooks", "agents", "bin", "commands", "skills", "templates", "install.py", "pyproject.toml",
    "README.md",
)  # fmt: skip


class InstalledHome(Home):
    def aios(self, *args, **options):
        """The installed command, never this checkout's code."""
        return self.run("aios", *args, **options)


class Machine:
    """A user with a clone of AIOS and a repo, and nothing installed."""

    def __init__(self, folder, python=sys.executable, wheels=None, name="home"):
        self.folder, self.python, self.clone = folder, python, folder / "clone"
        self.home = InstalledHome(folder / name)
        shutil.rmtree(self.home.path / ".local")
        # The tools keep their own files outside HOME, so that what is left there is AIOS's doing.
        self.home.env |= {
            "PIP_NO_INDEX": "1", "PIP_NO_CACHE_DIR": "1", "PIP_FIND_LINKS": str(wheels or folder),
            "PIP_CONFIG_FILE": os.devnull, "PIPX_HOME": str(folder / "pipx"), "XDG_CACHE_HOME": str(folder / "cache"),
            "UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels or folder), "UV_TOOL_DIR": str(folder / "uv"),
        }  # fmt: skip
        self.repo = self.home.repo()
        self.fetch()

    def with_uv(self):
        """Put uv on PATH, and leave pip with no settings of its own."""
        self.tools = self.folder / "uv-bin"
        self.tools.mkdir()
        (self.tools / "uv").symlink_to(TOOLS["uv"])
        self.home.env["PATH"] += f":{self.tools}"
        for name in ("PIP_NO_INDEX", "PIP_FIND_LINKS"):
            del self.home.env[name]
        return self

    def publish(self):
        """Commit the clone as it stands. Returns its URL for pip, pipx and uv."""
        for args in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"]):
            self.home.git(*args, cwd=self.clone)
        return f"git+{self.clone.as_uri()}"

    def fetch(self):
        shutil.rmtree(self.clone, ignore_errors=True)
        self.clone.mkdir()
        for source in filter(Path.exists, (ROOT / name for name in SHIPPED)):
            if source.is_dir():
                shutil.copytree(source, self.clone / source.name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(source, self.clone)

    def change(self, name, ending):
        with (self.clone / name).open("a") as file:
            file.write(ending)

    def installer(self, *args, python=None, **options):
        return self.home.run(python or self.python, self.clone / "install.py", *args, timeout=600, **options)

    def install(self, way):
        if way == "install.py":
            return self.installer(self.repo.path).stdout
        self.home.run(self._install_package(way) / "aios", "init")
        return self.repo.aios("wire", ".").stdout

    def _install_package(self, way):
        run, venv = self.home.run, self.folder / "venv"
        if way in TOOLS:
            tool = [TOOLS[way] or unavailable(f"{way} is not on PATH"), *(["tool"] if way == "uv" else [])]
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
            if (self.home.path / ".local/bin/aios").exists():
                run(*tool, "uninstall", "aios-hooks")
            run(*tool, "install", "--python", self.python, self.publish(), timeout=600)
            return self.home.path / ".local/bin"
        pip = [venv / "bin/python", "-m", "pip"]
        again = ["--force-reinstall", "--no-deps"] if venv.exists() else []
        if not again:
            run(self.python, "-m", "venv", venv)
        if way == "git":
            source = self.publish()
        else:
            run(*pip, "wheel", "--no-deps", ".", cwd=self.clone)
            source = next(self.clone.glob("*.whl"))
        run(*pip, "install", "--no-compile", *again, source, timeout=600)
        return venv / "bin"

    def left_in_home(self):
        names = {path.name for path in self.home.path.iterdir() if path.suffix != ".jsonl"}  # those are transcripts
        return sorted(names - {".gitconfig", "work"})
