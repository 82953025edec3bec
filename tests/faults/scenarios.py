"""Commands to kill, each with a vault that gives it work to do, and what must hold afterwards."""

import json
import os
import re
import shutil
from collections import Counter

from aios_hooks.formats.digest import parse_turns
from aios_hooks.formats.note import Note
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault
from tests.faults.forked import Kill, kills_in, run, run_hook, run_json
from tests.scratch import Home

BYSTANDER = "Invoices round half to even."


def turns_in(vault, *areas):
    return [
        turn
        for area in areas
        for path in sorted((vault / "AIOS" / area).rglob("*.md"))
        for turn in parse_turns(path.read_text())
    ]


def memory_of(vault):
    """What the user would miss, or see twice. A turn may be in the queue and the archive: its id makes it one."""
    facts = read_facts(Vault(str(vault)), Project("main"), everything=True)
    archived = turns_in(vault, "Archive")
    queued = {turn.id: turn for turn in turns_in(vault, "Queue") if turn.id not in {x.id for x in archived}}
    notes = (vault / "AIOS/Projects").rglob("*.md")
    return Counter(
        [(fact.status, fact.text) for fact in facts if fact.text != BYSTANDER]
        + [("archived", text) for turn in archived for text in turn.texts("user") + turn.texts("commit")]
        + [("queued", text) for turn in queued.values() for text in turn.texts("user") + turn.texts("commit")]
        + [("work", line) for note in notes for line in Note(note.read_text()).activity]
    )


def assert_sound(home):
    """Hooks never commit, so the queue alone may differ from git."""
    assert home.git("status", "--porcelain", "--", ".", ":!AIOS/Queue") == ""
    home.git("fsck", "--no-dangling")
    for path in (home.vault / "AIOS").rglob("*.md"):
        assert b"\n<<<<<<< " not in path.read_bytes()
    assert not [name for name in ("journal", "undoing", "pending") if (home.vault / ".git/aios" / name).is_file()]


def files_of(folder):
    """Bytes and modes, and every folder. Of .git, only the file that wiring edits."""
    paths = [x for x in folder.rglob("*") if ".git" not in x.parts or x.parent.name == "info"]
    return {str(x): (x.is_file() and x.read_bytes(), x.stat().st_mode) for x in paths}


class Scenario:
    """Making one runs its command once unharmed, to learn its steps and what it should come to."""

    argv = ()
    stdin = ""
    commits_when_run_again = True  # else what a kill left uncommitted waits for the next writer

    def __init__(self, folder):
        self.home, self._saved = Home(folder / "home"), folder / "saved"
        run(self.home, "init")
        self.repo = self.home.repo()
        self.aios("wire", ".")
        self.known = run_json(self.home, "log", "The pool caps at 20.", cwd=self.repo.path)["id"]
        self.prepare()
        shutil.copytree(self.home.path, self._saved, symlinks=True)
        self.before = memory_of(self.home.vault)
        self.steps = self.command().steps
        self.after = memory_of(self.home.vault)
        self.kills = kills_in(self.steps)

    def prepare(self):
        pass

    def aios(self, *argv, **options):
        return run(self.home, *argv, cwd=self.repo.path, **options)

    def command(self, **options):
        return self.aios(*self.argv, stdin=self.stdin, **options)

    def restore(self):
        shutil.rmtree(self.home.path)
        shutil.copytree(self._saved, self.home.path, symlinks=True)

    def trial(self, kill, random):
        """Kill the command, at times its recovery too, and check the vault. Returns how many processes died."""
        self.restore()
        died = self.command(kill=kill, code=None).killed
        if random.random() < 0.25:
            died += self.aios("log", BYSTANDER, kill=Kill(random.randrange(25)), code=None).killed
        self.recover(retry=random.random() < 0.5)
        if not self.commits_when_run_again:
            self.aios("log", BYSTANDER)
        assert_sound(self.home)
        return died

    def recover(self, *, retry):
        if not retry:
            self.another_command()
        self.command()
        assert memory_of(self.home.vault) == self.after

    def another_command(self):
        self.aios("log", BYSTANDER)
        assert memory_of(self.home.vault) in (self.before, self.after), "half of the change was made"
        assert self.repo.note.read_text().count(BYSTANDER) == 1
        assert_sound(self.home)

    def work(self, *prompts):
        session = self.repo.session(start=False)
        run_hook(session, "session-start", "SessionStart", source="startup")
        for prompt in prompts:
            session.say(prompt)
            self.repo.commit(f"Work on {prompt.split()[-1]}")
            run_hook(session, "stop", "Stop", last_assistant_message="Done.")
        return session


class Log(Scenario):
    argv = ("log", "Deploys need the VPN.", "--to", "learnings")

    def recover(self, *, retry):
        super().recover(retry=retry)
        self.aios("undo")  # takes back one of the last two, never the fact from before the kill
        assert ("current", "The pool caps at 20.") in memory_of(self.home.vault)


class Correct(Scenario):
    def prepare(self):
        with self.repo.note.open("a") as note:
            note.write("\n## Notes\n- Typed by hand, and not yet committed.\n")
        self.argv = ("correct", self.known, "The pool caps at 40.")


class Ingest(Scenario):
    argv = ("ingest",)

    def prepare(self):
        self.work("Remember that staging resets on Mondays", "Now tidy the parser")
        self.work("From now on, never squash merges")

    def recover(self, *, retry):
        super().recover(retry=retry)
        assert self.repo.digests() == []
        assert self.home.git("status", "--porcelain") == ""


class Undo(Ingest):
    argv = ("undo",)

    def prepare(self):
        super().prepare()
        self.aios("ingest")

    def recover(self, *, retry):
        self.another_command()  # to run it again would be to undo something else


class Stop(Scenario):
    argv = ("hook", "stop")

    def prepare(self):
        self.session = self.work("Start with the schema")
        self.session.say("Remember that staging resets on Mondays")
        self.repo.commit("Add the schema")
        self.stdin = self.session.payload("Stop", last_assistant_message="Done.")

    def recover(self, *, retry):
        expected = self.after.copy()
        if retry:
            self.session.say("One more thing")
            expected["queued", "One more thing"] += 1
            self.command()
        else:
            self.work()  # the client died too, and the next session catches up
        assert memory_of(self.home.vault) == expected
        self.aios("ingest")


class Wire(Scenario):
    def prepare(self):
        self.other = self.home.repo("other")
        settings = {"theirs": 1, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
        self.other.commit("Share hooks because all need them", **{".claude/settings.json": json.dumps(settings)})
        self.other.write("CLAUDE.local.md", "My own words, with no line end")
        os.chmod(self.other.path / "CLAUDE.local.md", 0o664)
        self.unwired = files_of(self.other.path)
        self.argv = ("wire", self.other.path)

    def recover(self, *, retry):
        if retry:
            self.aios("wire", self.other.path)
            assert self.rows() == 1
            assert (self.other.path / ".claude/settings.json").read_text().count('" stop"') == 1
            assert self.other.git("status", "--porcelain") == "M .claude/settings.json"
        self.aios("unwire", self.other.path)
        assert files_of(self.other.path) == self.unwired
        self.another_command()
        assert self.rows() == 0

    def rows(self):
        return [row.path for row in Vault(str(self.home.vault)).repos].count(str(self.other.path))


class Unwire(Wire):
    def prepare(self):
        super().prepare()
        self.aios("wire", self.other.path)
        self.argv = ("unwire", self.other.path)


class Allow(Wire):
    """Adding the allow rules beside the user's own, in a repo that was wired without them."""

    def prepare(self):
        super().prepare()
        self.other.write(".claude/settings.local.json", '{"permissions": {"allow": ["Bash(make)"]}}')
        (self.other.path / ".git/info/exclude").write_text("settings.local.json\n")
        self.unwired = files_of(self.other.path)
        self.aios("wire", self.other.path, "--no-allow")


class Share(Scenario):
    commits_when_run_again = False

    def prepare(self):
        self.repo.commit("Add instructions", **{"AGENTS.md": "# Shop\n\nUse pnpm.\n"})
        self.argv = ("share", self.known)

    def recover(self, *, retry):
        file = self.repo.path / "AGENTS.md"
        assert file.read_text().startswith("# Shop\n\nUse pnpm.\n")
        super().recover(retry=retry)
        assert file.read_text().count("The pool caps at 20.") == 1
        assert self.repo.git("status", "--porcelain", "--", ":!.claude") == "M AGENTS.md"


class Precedent(Scenario):
    """Forgetting one, which is a line in the vault."""

    def prepare(self):
        reason = "Floats drifted by a cent on long invoices, so we sum in cents instead and never round a line."
        self.repo.commit(f"Sum invoices in cents\n\n{reason}", **{"invoice.py": "CENTS = 100\n"})
        self.aios("rebuild")
        self.argv = ("forget", re.search(r"p-\w{8}", self.aios("why", "invoice.py").output)[0])

    def recover(self, *, retry):
        super().recover(retry=retry)
        assert (self.home.vault / Project("main", "app").forgotten_precedents).read_text().count(self.argv[1]) == 1


class Sync(Scenario):
    """Each side has news: facts, a correction, a digest and an edit by hand here, and an ingest there."""

    argv = ("sync",)

    def prepare(self):
        home = self.home
        self.remote, clone = home.path / "remote.git", home.path / "clone"
        home.run("git", "init", "-q", "--bare", self.remote)
        self.work("Remember that staging resets on Mondays")
        self.aios("sync", "--remote", self.remote)
        home.run("git", "clone", "-q", self.remote, clone)
        for argv in (("ingest",), ("correct", self.known, "The pool caps at 40."), ("log", "CI is slow."), ("sync",)):
            self.aios(*argv, env={"AIOS_VAULT": str(clone)})
        self.aios("log", "Deploys need the VPN.")
        self.work("Now tidy the parser")
        with self.repo.note.open("a") as note:
            note.write("\n## Notes\n- Typed by hand, and not yet committed.\n")

    def recover(self, *, retry):
        super().recover(retry=retry)
        assert self.home.git("rev-parse", "HEAD") == self.home.git("rev-parse", "HEAD", cwd=self.remote)
        assert self.home.git("status", "--porcelain") == ""


SCENARIOS = (Log, Correct, Ingest, Undo, Stop, Wire, Unwire, Sync)
