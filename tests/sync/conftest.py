import itertools
from pathlib import Path

import pytest

from aios_hooks.formats.digest import Turn, digest_header
from aios_hooks.gateway.apply import submit
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append, Correct, Forget
from aios_hooks.ingest.job import run_ingest
from aios_hooks.sync.run import sync
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

PERSON, APP = Caller(person=True), Project("main", "app")
_turn_numbers = itertools.count()


class Clone:
    """One machine's vault, driven in this process."""

    def __init__(self, home, path):
        self.home, self.path = home, Path(path)
        self.note = self.path / APP.note

    @property
    def vault(self):
        return Vault(str(self.path))

    def git(self, *args, **options):
        return self.home.git(*args, cwd=self.path, **options)

    def aios(self, *args, **options):
        return self.home.aios(*args, env={"AIOS_VAULT": str(self.path), **options.pop("env", {})}, **options)

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "-m", "By hand")

    def log(self, text, **fields):
        return submit(self.vault, PERSON, APP, Append(text=text, **fields)).id

    def correct(self, fact_id, text):
        return submit(self.vault, PERSON, APP, Correct(id=fact_id, text=text)).id

    def forget(self, fact_id):
        submit(self.vault, PERSON, APP, Forget(id=fact_id))

    def say(self, text, session="s"):
        """Queue a turn, as the Stop hook does."""
        name = f"{APP.queue}/2026-01-01-000000-{self.path.name}{session}.md"
        before = self.read(name) if (self.path / name).exists() else digest_header(APP.key, "claude")
        number = next(_turn_numbers)
        self.write(name, before + Turn(f"t{number:07}", "2026-01-01T00:00:00Z", "main", [("user", text)]).render())
        return f"t{number:07}"

    def ingest(self):
        assert run_ingest(self.vault, PERSON, engine="rules").ok

    def sync(self, url=""):
        return sync(self.vault, Caller(), str(url))

    def everything(self):
        return read_facts(self.vault, APP, everything=True)

    def facts(self, status="current"):
        return sorted(fact.text for fact in self.everything() if fact.status == status)

    def assert_whole(self):
        assert self.git("status", "--porcelain") == ""
        assert not (self.path / ".git/MERGE_HEAD").exists()
        assert "<<<<<<<" not in self.git("log", "-p", "-m")


@pytest.fixture
def remote(home):
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)
    return home.path / "remote.git"


@pytest.fixture
def one(home, remote):
    """The HOME's own vault, pushed, with one fact."""
    clone = Clone(home, home.vault)
    clone.pool = clone.log("The pool caps at 20.")
    clone.sync(remote)
    return clone


@pytest.fixture
def clone(home, remote):
    def clone(name):
        home.git("clone", "-q", remote, name, cwd=home.path)
        return Clone(home, home.path / name)

    return clone


@pytest.fixture
def two(one, clone):
    return clone("two")


@pytest.fixture
def made_apart(home):
    """A vault with a history of its own."""
    home.aios("init", env={"AIOS_VAULT": str(home.path / "apart")})
    return Clone(home, home.path / "apart")
