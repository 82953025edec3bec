"""A month of ordinary use, through the real commands and hooks, leaves nothing for lint to find."""

import time

from aios_hooks.cli.app import build_app
from aios_hooks.formats import clock

SUBJECTS = [
    "Fix [[ -n $x ]] test",
    "Add [[tool.mypy.overrides]]",
    "See [docs](docs/gone.md)",
    "Draft [[Roadmap]] ![[a.png]]",
]


def test_a_month_of_use_leaves_no_finding(repo, monkeypatch, tmp_path, capsys):
    first = time.time() - 30 * 86400
    strftime = time.strftime

    def aios(*args, text=None):
        """In this process, whose calendar can be moved."""
        if text:
            (tmp_path / "input.md").write_text(text)
            args = (*args, str(tmp_path / "input.md"))
        assert not build_app()(list(args), standalone_mode=False)
        return capsys.readouterr().out

    monkeypatch.chdir(repo.path)
    repo.commit("Add the pool", **{"pool.py": "SIZE = 0\n"})
    aios("profile", "identity", "A backend developer.\n\n- Works on [[app]].")
    fact = aios("log", "The pool caps at 0.", "--anchor", "pool.py:SIZE").split()[1]
    for day in range(1, 31):
        now = time.localtime(first + day * 86400)
        monkeypatch.setattr(time, "strftime", lambda form, when=now: strftime(form, when))
        subject = f"{SUBJECTS[day % 4]} {day}"
        session = repo.session(start=day % 10 == 0)
        session.say(f"Always run `[[ -f {day} ]]` first, and never edit [[bin]] tables on day {day}.")
        session.ran(f"git commit -m '{subject}'", "[[Not a link]]", failed=day % 3 == 0)
        repo.commit(subject)
        session.stop(f"Done: {subject}. See [the file](src/{day}.py).")
        if day % 5 == 0:
            aios("log", f"Decided against [[...slug{day}]] routes.", "--to", "decisions")
            aios("source", "add", "--title", f"Paper: {day}", text=f"---\na: b: c\n---\nOn [[Elsewhere]], part {day}.")
            note = f"Finding {day}, from [[AIOS/Sources/main/Paper {day}|the paper]], bears on [[app]]."
            aios("wiki", "write", f"Topic {day % 15}", "--replace", text=note)
        if day % 7 == 0:
            aios("ingest")
            repo.commit("Resize the pool", **{"pool.py": f"SIZE = {day}\n"})
            fact = aios("correct", fact, f"The pool caps at {day}.").split()[5]
            aios("wiki", "write", f"Reviews/{clock.today()}", text=f"The pool caps at {day}. A quiet week.")
    (repo.home.vault / "AIOS/Wiki/main/By hand.md").write_text("A thought on [[topic 5]].")
    (repo.home.vault / "AIOS/Wiki/main/Topic 10.md").unlink()
    aios("wiki", "update")
    aios("forget", aios("log", "Staging resets nightly.").split()[1])
    aios("undo")
    aios("ingest")

    assert "Draft" in repo.note.read_text()
    assert len(list((repo.home.vault / "AIOS/Log/main").iterdir())) >= 10
    assert repo.json("lint") == []
    assert "caps at 21" not in repo.session().context
