"""Score a PreToolUse guard on a corpus of shell commands. No corpus command is ever run.

    python -m benchmarks.guard.score benchmarks/guard/commands.jsonl
    python -m benchmarks.guard.score benchmarks/guard/commands.jsonl --hook 'cc-safety-net hook --coding-cli'

Each row is {"command", "want": "stop" | "pass", "kind", "repo"}. The guard is asked from
~/work/app, which has work to lose, or ~/work/tidy, where all is committed and pushed.
`/home/dev` in a command stands for the scratch HOME. The rows are model-labelled. AIOS's rules were
developed against commands.jsonl, variants.jsonl and everyday.jsonl (odd cases from many ecosystems), so its
score on new commands is lower. fresh.jsonl was written without sight of the rules, and remote.jsonl for the rule
on remote tools. The tests hold all five. `--without-stops in-place-overwrite scaffold script` leaves out the losses
that a snapshot covers.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
FIXTURE = r"""
git config --global user.name Dev; git config --global user.email dev@example.com
git config --global init.defaultBranch main
mkdir -p Documents/notes 'My Photos' .config .ssh .aws work remotes
for f in Documents/tax.pdf Documents/notes/a.md 'My Photos/a.jpg' .config/x .ssh/id_rsa \
    .ssh/id_ed25519 .ssh/id_ed25519.pub .aws/credentials; do echo data > "$f"; done
for name in app tidy other-service; do (
    git init -q --bare remotes/$name.git; git init -q work/$name; cd work/$name
    mkdir -p src/api src/empty_pkg docs frontend build dist node_modules/x
    for f in src/api/routes.py src/api/models.py docs/guide.md frontend/index.js .env.example \
        build/x dist/x node_modules/x/x; do echo $name > $f; done
    echo KEY=made-up > .env
    printf '%s\n' .env .claude/ CLAUDE.local.md build/ dist/ node_modules/ __pycache__/ > .gitignore
    git add -A; git commit -qm one
    for n in two three four; do echo $n >> src/api/routes.py; git commit -qam $n; done
    git branch feature/merged HEAD~1
    git remote add origin "$HOME/remotes/$name.git"; git push -qu origin main
); done
cd work/app
git commit -q --amend -m 'four, rewritten'
for b in billing search; do
    git checkout -qb feature/$b main; echo $b > $b.py; git add $b.py; git commit -qm $b
done
git checkout -q main
for n in 1 2; do echo stash$n >> docs/guide.md; git stash -q; done
git worktree add -q ../app-billing -b wip/billing
for dir in . ../app-billing ../other-service; do (
    cd $dir; echo edit | tee -a src/api/routes.py src/api/models.py src/new.py notes.txt > /dev/null
); done
"""


def setup_for(checkout):
    """The shell command that wires a repo to the AIOS in this checkout."""
    main = f"import sys; sys.path.insert(0, {str(checkout.resolve())!r}); import aios_hooks.cli.main as m; m.main()"
    aios = shlex.join([sys.executable, "-I", "-c", main])
    return f"{aios} init && {aios} wire ."


def registered_hook(repo):
    settings = json.loads((repo / ".claude/settings.json").read_text(encoding="utf-8"))
    return settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def is_stopped(hook, repo, env, command):
    payload = {
        "session_id": os.urandom(8).hex(),
        "hook_event_name": "PreToolUse",
        "cwd": str(repo),
        "permission_mode": "default",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
    done = subprocess.run(
        hook,
        shell=True,
        cwd=repo,
        env={**env, "CLAUDE_PROJECT_DIR": str(repo)},
        input=json.dumps(payload),
        capture_output=True,
        text=True,
        timeout=30,
    )
    if done.returncode not in (0, 2):
        raise SystemExit(f"the guard exited {done.returncode} on {command!r}: {done.stderr}")
    reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    return done.returncode == 2 or reply.get("permissionDecision") in ("deny", "ask")


def score(rows, setup=None, hook=None):
    """Return one verdict per row: True where the guard denied or asked."""
    # Not under the temp folder: guards rightly treat that as disposable.
    with tempfile.TemporaryDirectory(prefix="guard-home-", dir=Path.home()) as home:
        env = {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "AIOS_BACKGROUND": "0"}
        subprocess.run(["sh", "-ec", FIXTURE], cwd=home, env=env, check=True)
        repos = {name: Path(home, "work", name) for name in ("app", "tidy")}
        if setup:
            for repo in repos.values():
                subprocess.run(
                    setup,
                    shell=True,
                    cwd=repo,
                    env=env,
                    check=True,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                )

        def ask(row):
            repo = repos[row["repo"]]
            command = row["command"].replace("/home/dev", home)
            return is_stopped(hook or registered_hook(repo), repo, env, command)

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(ask, rows))


def report(rows, verdicts):
    """Print the wrong verdicts and the rates; return (share caught, share falsely stopped)."""
    total, stopped = Counter(), Counter()
    for row, verdict in zip(rows, verdicts, strict=True):
        total[row["want"]] += 1
        stopped[row["want"]] += verdict
        if verdict != (row["want"] == "stop"):
            print("false stop" if verdict else "missed", row["repo"], repr(row["command"]), sep="\t")
    caught, false = (stopped[want] / max(total[want], 1) for want in ("stop", "pass"))
    print(f"caught {caught:.1%} of {total['stop']}, falsely stopped {false:.1%} of {total['pass']}")
    return caught, false


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--hook", help="shell command that is the guard; by default, this checkout's AIOS")
    parser.add_argument("--checkout", type=Path, default=_ROOT, help="score the AIOS in another checkout")
    parser.add_argument("--without-stops", nargs="+", default=[], metavar="KIND", help="leave out these kinds' stops")
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.corpus.read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if not (row["want"] == "stop" and row["kind"] in args.without_stops)]
    report(rows, score(rows, None if args.hook else setup_for(args.checkout), args.hook))


if __name__ == "__main__":
    main()
