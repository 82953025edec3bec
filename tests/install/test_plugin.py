"""The Claude Code plugin, from a marketplace on a loopback git URL, in the real client."""

import json
import sys

import pytest

from aios_hooks import __version__
from aios_hooks.setup.recipes import user_recipes
from tests.harness import git_server
from tests.harness.claude import Server, run, text, tool
from tests.install.machine import Machine
from tests.scratch import ROOT, wait_for

PORT = 18099
FACT = "taging resets every night"


def path_with_python(home):
    """With a Python that is new enough, and without the `aios` of the tests' own environment."""
    return f"{sys.base_prefix}/bin:{home.env['PATH']}"


class PluginUser:
    def __init__(self, machine):
        self.machine, self.home, self.repo = machine, machine.home, machine.repo
        self.data = self.home.path / ".claude/plugins/data/aios-aios"
        # The build outlives the client, and so needs a TMPDIR that does too.
        self.env = {**self.home.env, "PATH": path_with_python(self.home), "TMPDIR": str(machine.folder)}

    def plugin(self, *args):
        server = Server([sys.executable, git_server.__file__, self.machine.folder, str(PORT)], PORT)
        done = run(
            self.home.path, None, env=self.env, args=["plugin", *args], raw=True, home=self.home.path, beside=server
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def session(self, prompt, turns=(), cwd=None):
        args = ["--output-format", "stream-json", "--verbose"]
        done = run(cwd or self.repo.path, prompt, turns, self.env, args=args, home=self.home.path, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def installed_version(self):
        return self.home.run("sh", "-c", "cat ~/.local/share/aios/version", code=None).stdout


@pytest.mark.slow
def test_install_wire_learn_update_and_uninstall(tmp_path, wheelhouse):
    machine = Machine(tmp_path, wheels=wheelhouse(sys.executable), name="it's $my home").with_uv()
    user, home, repo = PluginUser(machine), machine.home, machine.repo
    machine.publish()
    user.plugin("validate", "--strict", machine.clone)
    user.plugin("marketplace", "add", f"http://127.0.0.1:{PORT}/clone/.git")
    user.plugin("install", "aios@aios")

    wired = user.session(
        "/aios:aios-wire", [tool("Bash", command="aios wire . --local", timeout=600000), text("Done.")]
    )
    assert "setting itself up in the background" in wired.stdout
    assert wired.result["permission_denials"] == []
    assert wired.saw("to main/app")
    assert wired.saw("aios engine claude --auto")
    assert repo.git("status", "--porcelain") == ""
    assert not (home.path / ".claude/commands").exists()

    learn = tool("Bash", command="aios log - <<'AIOS_FACT'\nStaging resets every night.\nAIOS_FACT")
    user.session("/aios:aios-log Staging resets every night.", [learn, text("Saved.")])

    for name in ("aios_hooks/__init__.py", ".claude-plugin/plugin.json"):
        (machine.clone / name).write_text((machine.clone / name).read_text().replace(__version__, "9.0.0"))
    machine.publish()
    user.plugin("marketplace", "update", "aios")
    user.plugin("update", "aios@aios")
    request = json.dumps(user.session("hello").requests[0])
    assert request.count(f"{FACT}. [") == 1  # with its id, as a fact
    wait_for(lambda: user.installed_version() == "9.0.0" and not (user.data / "env.old").exists(), seconds=300)

    before = home.git("rev-parse", "HEAD")
    user.plugin("uninstall", "aios@aios")
    assert not user.data.exists()
    assert not user.session("hello").saw(FACT, 0)
    assert home.git("rev-parse", "HEAD") == before
    assert FACT in repo.note.read_text()


@pytest.fixture
def start(home):
    """The reply of the plugin's own hook. No package can be installed here."""

    def start(repo):
        env = {"PATH": path_with_python(home), "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
        payload = json.dumps({"session_id": "s", "cwd": str(repo.path), "source": "startup"})
        return home.run("sh", ROOT / "bin/aios", "plugin-start", cwd=repo.path, stdin=payload, env=env).stdout

    return start


def test_hooks_serve_before_the_build_and_its_failure_is_told(home, repo, start):
    repo.log("Staging resets every night.")
    for name in ("bin/aios", "share/aios/hook"):
        (home.path / ".local" / name).unlink()
    log = home.path / ".claude/plugins/data/aios-aios/install.log"

    assert FACT in start(repo)
    session = repo.session()
    assert session.context == ""  # or it would arrive twice
    repo.write("README.md", "unsaved\n")
    assert "deny" in str(session.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git reset --hard"}))

    wait_for(lambda: log.exists() and "The install failed" in log.read_text())
    unwired = home.repo("other")
    assert "could not install the packages" in json.loads(start(unwired))["systemMessage"]
    assert unwired.git("status", "--porcelain", "--ignored") == ""


def test_beside_another_install_the_plugin_adds_nothing(home, repo, start):
    assert start(repo) == ""
    assert not (home.path / ".claude/plugins").exists()
    (home.path / ".claude/settings.json").write_text('{"enabledPlugins": {"aios@aios": true}}')
    home.aios("init")
    assert not (home.path / ".claude/commands").exists()
    assert "claude plugin uninstall" in home.aios("uninstall").stdout


def test_no_vault_is_made_where_an_uninstall_would_delete_it(bare_home):
    assert "deleted with the plugin" in bare_home.aios("init", ".claude/plugins/data/aios-aios/vault", code=1).stderr


def test_the_manifest_has_this_version_and_the_everyday_recipes(bare_home):
    manifest = json.loads((ROOT / ".claude-plugin/plugin.json").read_text())
    assert manifest["version"] == __version__
    listed = {name.removeprefix("./") for name in manifest["commands"] + manifest["agents"]}
    assert listed == {name for name in user_recipes() if not name.startswith("skills/")}
