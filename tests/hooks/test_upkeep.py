from pathlib import Path

from aios_hooks.background import problems
from aios_hooks.gateway.caller import Caller
from aios_hooks.sync.run import sync
from aios_hooks.vault.vault import Vault, open_vault
from tests.scratch import wait_for


def test_sessions_pull_and_push_in_the_background_once_asked(repo, home):
    home.configure("[sync]\npull_at_start = true\npush_at_end = true\n[hooks]\ncommit = false")
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)
    sync(open_vault(), Caller(), "remote.git")
    home.git("clone", "-q", "remote.git", "other", cwd=home.path)
    for root, word in ((home.vault, "June"), (home.path / "other", "July")):
        Path(root, "Plan.md").write_text(f"Ship in {word}.\n")
    sync(Vault(str(home.path / "other")), Caller())

    def published():
        return home.git("log", "-p", "-m", cwd=home.path / "remote.git")

    del home.env["AIOS_BACKGROUND"]
    session = repo.session()
    wait_for(problems.untold)
    assert "Both versions are kept" in problems.untold()[0] and "July" in (home.vault / "Plan.md").read_text()
    assert "June" not in published()
    session.turn("Remember: deploys run on Tuesdays.")
    session.end()
    wait_for(lambda: "Tuesdays" in published())
