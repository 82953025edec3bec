import json

import pytest

from tests.scratch import Repo

CODE = {
    "db/pool.py": "POOL_SIZE = 20\n\n\ndef open_pool():\n    return POOL_SIZE\n\n\ndef drain_pool():\n    pass\n",
    "db/legacy/cursor.py": "def fetch_all():\n    return 'every row of the cursor'\n",
    "scripts/deploy.sh": "echo deploying the whole app\n",
    "package.json": json.dumps({"scripts": {"build": "tsc", "test:e2e": "playwright test"}}),
    "Makefile": ".PHONY: lint docs\nlint:\n\truff check\ndocs:\n\tmkdocs build\n",
}


@pytest.fixture
def repo(bare_home):
    """With no vault."""
    repo = bare_home.repo()
    repo.commit("Add the code", **CODE)
    return repo


def instruct(repo, text, name="AGENTS.md"):
    repo.commit("Tell agents", **{name: text})


def remove(repo, *paths):
    repo.git("rm", "-rq", *paths)
    repo.git("commit", "-qm", "Remove")


def found(repo, *args):
    done = repo.aios("check", "--json", *args, code=None)
    findings = json.loads(done.stdout)
    assert done.returncode == bool(findings)
    return [(x["line"], x["message"]) for x in findings]


@pytest.mark.parametrize(
    "line",
    [
        "Run `scripts/deploy.sh` first.",
        "Run `./scripts/deploy.sh --prod`.",
        "Run scripts/deploy.sh.",
        "See [the script](scripts/deploy.sh#L3) (and more).",
        "The script (scripts/deploy.sh) deploys.",
        "@scripts/deploy.sh",
        "Never edit `deploy.sh`.",
        "All of `scripts/` is shell.",
        "Lint `scripts/*.sh`.",
        "| File |\n|---|\n| `scripts/deploy.sh` |",
        "```bash\nsh scripts/deploy.sh  # ships\n```",
        "```\napp/\n├── db/\n└── scripts/\n    └── deploy.sh   # ships\n```",
        "For example, see `scripts/deploy.sh`.",
    ],
)
def test_a_dead_path_is_found_however_it_is_written(repo, line):
    instruct(repo, f"# App\n\n{line}\n")
    assert found(repo) == []
    remove(repo, "scripts")
    number = 3 + next(n for n, text in reversed(list(enumerate(line.split("\n")))) if "script" in text or ".sh" in text)
    assert found(repo)[-1][0] == number and found(repo)[-1][1].endswith(" is gone.")


def test_a_move_is_followed_through_several_commits_and_before_it_is_committed(repo):
    instruct(repo, "- `scripts/deploy.sh`\n- `db/legacy/`\n- `cursor.py`\n")
    repo.git("mv", "scripts", "bin")
    repo.git("commit", "-qm", "Move")
    repo.git("mv", "bin/deploy.sh", "bin/ship.sh")
    repo.git("mv", "db/legacy", "db/compat")
    assert found(repo) == [(1, "scripts/deploy.sh moved to bin/ship.sh."), (2, "db/legacy/ moved to db/compat.")]


def test_what_is_absent_on_purpose_is_no_finding(repo):
    repo.commit("Add more", **{"dist/app.js": "x", "api/client.py": "x", "fixtures/config.yaml": "x"})
    repo.write(".gitignore", "dist/\n")
    remove(repo, "scripts", "dist", "api", "fixtures", "db/legacy")
    instruct(
        repo,
        "- Name tests like `tests/test_thing.py`, under `src/<feature>/` or `scripts/{name}.sh`.\n"
        "- The bundle is `dist/app.js`, and `api/client.py` is generated.\n"
        "- `scripts/deploy.sh` was removed: do not bring it back.\n"
        "- Read [`scripts/deploy.sh`](https://example.com/other/scripts/deploy.sh) or `../other/scripts/deploy.sh`.\n"
        "- Each customer has a `config.yaml`, and calls `useEffect` or `npm run never-was`.\n"
        "- Run `scripts/deploy.sh`. <!-- aios: ignore -->\n\n"
        "```python\nopen('scripts/deploy.sh')\n```\n\n"
        "<!-- aios: ignore -->\n\n```sh\nscripts/deploy.sh\n```\n\n"
        "<!-- `scripts/deploy.sh` -->\n\n"
        "But `db/legacy/cursor.py` reads rows.\n",
    )
    assert found(repo) == [(20, "db/legacy/cursor.py is gone.")]


def test_a_nested_file_speaks_of_its_own_folder(repo):
    instruct(repo, "Rows come from `legacy/cursor.py`, and `scripts/deploy.sh` ships it.\n", "db/CLAUDE.md")
    repo.write(".gitignore", "__pycache__/\n")
    repo.write("db/legacy/__pycache__/cursor.pyc", "")
    remove(repo, "db/legacy")
    assert repo.json("check", code=1) == [
        {"rule": "missing-path", "path": "db/CLAUDE.md", "line": 1, "message": "legacy/cursor.py is gone."}
    ]


def test_scripts_and_targets_that_are_gone(repo):
    repo.commit("Add a package", **{"web/package.json": json.dumps({"scripts": {"build": "vite"}})})
    instruct(
        repo,
        "- `pnpm run test:e2e -- --headed`\n- `make -j4 docs`\n- `make lint` and `npm install`\n- `npm run build`\n"
        "- `cd web && npm run build`, or `pnpm --filter web build`\n",
    )
    repo.commit("Drop", **{"package.json": "{}", "Makefile": ".PHONY: lint docs\nlint:\n\truff check\n"})
    repo.commit("Go on")
    assert found(repo) == [
        (1, "The script test:e2e is no longer in package.json."),
        (2, "The make target docs is no longer in Makefile."),
        (4, "The script build is no longer in package.json."),
    ]


def test_symbols_that_are_gone_or_moved(repo):
    instruct(repo, "- Call `drain_pool()`.\n- `open_pool` in `db/pool.py`\n- `db/pool.py:POOL_SIZE`\n- `fetch_all`\n")
    changes = {"db/pool.py": "POOL_SIZE = 50\n", "db/open.py": "def open_pool(): ...\n", "NEWS.md": "No drain_pool."}
    repo.commit("Rework", **changes)
    repo.commit("Go on")
    assert found(repo) == [
        (1, "drain_pool is no longer in db/pool.py."),
        (2, "open_pool moved from db/pool.py to db/open.py."),
    ]


def test_with_a_base_only_what_this_change_broke_counts(repo):
    instruct(repo, "- `scripts/deploy.sh`\n- `db/legacy/cursor.py`\n- `make docs`\n- `drain_pool`\n")
    repo.write("Makefile", "lint:\n")
    repo.write("db/pool.py", "")
    repo.git("add", ".")
    remove(repo, "scripts")
    repo.git("checkout", "-qb", "work")
    assert len(found(repo)) == 3 and found(repo, "--base", "main") == []
    remove(repo, "db/legacy")
    assert found(repo, "--base", "main") == [(2, "db/legacy/cursor.py is gone.")]
    assert "no revision" in repo.aios("check", "--base", "nowhere", code=2).stderr


def test_a_shallow_clone_says_what_it_could_not_judge_and_a_base_is_enough(repo):
    instruct(repo, "Run `scripts/deploy.sh` on `db/pool.py`, and/or wait.\n")
    repo.git("branch", "before")
    remove(repo, "scripts")
    clone = Repo(repo.home, repo.home.path / "clone")
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.path.as_uri(), str(clone.path))
    said = clone.aios("check").stderr
    assert "shallow, so 1 name could not be judged" in said and "AGENTS.md:1: scripts/deploy.sh" in said
    assert found(clone, "--base", "origin/before") == [(1, "scripts/deploy.sh is gone.")]


def test_it_annotates_under_github_actions_and_names_bad_input(repo):
    instruct(repo, "\ufeff# App\r\n\r\nRun `scripts/deploy.sh`.\r\n", "docs/a,b.md")
    remove(repo, "scripts")
    assert "no instruction file" in repo.aios("check").stdout
    said = repo.home.aios("check", "a,b.md", cwd=repo.path / "docs", env={"GITHUB_ACTIONS": "true"}, code=1).stdout
    assert "::error file=docs/a%2Cb.md,line=3,title=aios missing-path::scripts/deploy.sh is gone.\n" in said
    assert "no file nope.md" in repo.aios("check", "nope.md", code=2).stderr
    assert "not in a git repo" in repo.home.aios("check", code=2).stderr
    (repo.path / "CLAUDE.md").write_bytes(b"caf\xe9\n")
    assert "UTF-8" in found(repo)[0][1]
    assert not repo.home.vault.exists()
