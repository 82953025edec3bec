"""A shared fact reaches a teammate who has no vault, in the real client, and the real pre-commit keeps it true."""

import sys

import yaml

from tests.harness.claude import run, text
from tests.scratch import ROOT, Home, Repo


def test_a_shared_fact_reaches_a_teammates_model_and_fails_the_commit_that_breaks_it(repo, tmp_path):
    repo.commit("Add the pool", **{"db/pool.py": "POOL_SIZE = 20\n"})
    repo.aios("share", repo.log("The pool caps at 20.", "--anchor", "db/pool.py:POOL_SIZE"))
    # The published hook, run with this checkout's `aios` so that nothing is fetched.
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [{**hook, "language": "system"}]}]}
    repo.git("add", "AGENTS.md")
    repo.commit("Share", **{".pre-commit-config.yaml": yaml.safe_dump(config)})

    teammate = Home(tmp_path / "teammate")
    teammate.git("clone", "-q", repo.path, "app", cwd=teammate.path)
    clone = Repo(teammate, teammate.path / "app")
    assert run(clone.path, "hello", [text("Done.")]).saw("The pool caps at 20.", 0)

    teammate.run(sys.executable, "-m", "pre_commit", "install", cwd=clone.path)
    clone.commit("Harmless", **{"db/pool.py": "POOL_SIZE = 20\nTIMEOUT = 5\n"})
    clone.write("db/pool.py", "POOL_SIZE = 50\nTIMEOUT = 5\n")
    refused = teammate.run("git", "commit", "-am", "Grow the pool", cwd=clone.path, code=1)
    assert "stale-fact" in refused.stdout + refused.stderr
    assert not teammate.vault.exists()
