import pytest

from aios_hooks.instructions.shared import shared_facts

POOL = "POOL_SIZE = 20\n\n\ndef drain():\n    pass\n"
OWN_WORDS = "# Shop\n\nUse pnpm.  \n\n\n* Keep  this   as it is"


@pytest.fixture
def repo(repo):
    repo.commit("Add the pool", **{"db/pool.py": POOL, "AGENTS.md": OWN_WORDS})
    return repo


def shared(repo, name="AGENTS.md"):
    return [fact.text for fact in shared_facts((repo.path / name).read_text(), name)]


def share(repo, text, *args):
    fact_id = repo.log(text, *args)
    repo.aios("share", fact_id)
    return fact_id


@pytest.mark.parametrize(
    ("mark", "newline", "encoding"), [("", "\n", "utf-8"), ("\ufeff", "\r\n", "utf-8"), ("\ufeff", "\r\n", "utf-16-le")]
)
def test_it_leaves_every_other_byte_alone_and_commits_nothing(repo, mark, newline, encoding):
    file = repo.path / "AGENTS.md"
    file.write_bytes(before := (mark + OWN_WORDS.replace("\n", newline)).encode(encoding))
    head = repo.git("rev-parse", "HEAD")
    fact_id = repo.log("The pool caps at 20.")
    assert "+- The pool caps at 20." in repo.aios("share", fact_id, "--dry-run").stdout
    assert file.read_bytes() == before
    repo.aios("share", fact_id)
    assert file.read_bytes().startswith(before)
    assert (
        f"{newline}- The pool caps at 20. <!-- aios {fact_id} kind=fact -->{newline}".encode(encoding)
        in file.read_bytes()
    )
    assert repo.json("share", fact_id)["files"] == []
    assert (repo.git("rev-parse", "HEAD"), repo.git("diff", "--cached")) == (head, "")


def test_a_fact_for_one_folder_goes_to_the_nearest_file(repo):
    repo.commit("Tell agents", **{"db/CLAUDE.md": "# Data\n", "db/old/x.py": "", "web/x.js": ""})
    share(repo, "Migrations are frozen.", "--under", "db/old")
    share(repo, "Buttons are round.", "--under", "web")
    assert shared(repo, "db/CLAUDE.md") == ["In `db/old/`: Migrations are frozen."]
    assert shared(repo) == ["In `web/`: Buttons are round."]


def test_a_corrected_fact_is_offered_again_and_a_forgotten_one_comes_out(repo):
    old = share(repo, "Staging runs in Oslo.", "--kind", "decision")
    assert repo.json("share") == []
    assert f"aios share {old}" in repo.aios("correct", old, "Staging runs in Riga.").stderr
    [offer] = repo.json("share")
    assert (offer["text"], offer["reason"]) == ("Staging runs in Riga.", "corrected since it was shared")
    repo.aios("share", old)
    assert shared(repo) == ["Staging runs in Riga."]
    assert f"aios share {offer['id']}" in repo.aios("forget", offer["id"]).stderr
    repo.aios("share", offer["id"])
    assert shared(repo) == []


def test_it_suggests_what_the_repo_does_not_say_yet(repo):
    repo.note.write_text("## Rules\n- Use pnpm.\n- Squash before merging.\n- Ask dev@example.com.\n## Todo\n- Tidy.\n")
    assert [each["text"] for each in repo.json("share")] == ["Squash before merging."]


def test_two_branches_that_each_share_a_fact_merge(repo):
    share(repo, "Staging runs in Oslo.")
    repo.git("commit", "-qam", "Share")
    for branch, text in (("one", "Invoices round half up."), ("two", "Coupons expire at midnight.")):
        repo.git("checkout", "-qb", branch, "main")
        share(repo, text)
        repo.git("commit", "-qam", "Share")
    repo.git("merge", "-q", "--no-edit", "one")
    assert len(shared(repo)) == 3


def test_nothing_private_travels(repo):
    repo.home.aios("scope", "add", "client", "--tokens", "roadrunner")
    private = [
        "Ask dev@example.com.",
        "Data is in /home/ann/dump.",
        "The password=hunter2hunter2x1 works.",
        "Roadrunner pays.",
    ]
    bullets = "".join(f"- {text} ^fact{number}\n" for number, text in enumerate(private))
    comment = "<!-- 2026-01-02 user turn=t1 quote=oh+do+it author=ann@example.com -->"
    repo.note.write_text(f"## Facts\n{bullets}- Run {repo.path}/up.sh, as [[Wiki/Setup]] says. {comment} ^good\n")
    for fact_id in [*(f"fact{number}" for number in range(4)), repo.log("I like tea.", "--to", "preferences")]:
        repo.aios("share", "good", fact_id, code=1)
    assert (repo.path / "AGENTS.md").read_text() == OWN_WORDS
    repo.aios("share", "good")
    assert "\n- Run up.sh, as Setup says. <!-- aios good kind=fact -->\n" in (repo.path / "AGENTS.md").read_text()


def test_a_facts_words_stay_words(repo):
    text = "Never write <!-- aios:end --> or @docs/secret.md in `a <b>`."
    share(repo, text)
    share(repo, "Staging runs in Oslo.")
    assert text in shared(repo)
    assert " @docs" not in (repo.path / "AGENTS.md").read_text()


def test_it_writes_neither_through_a_link_nor_where_git_ignores(repo):
    fact_id = repo.log("Staging runs in Oslo.")
    (repo.path / "AGENTS.md").unlink()
    (repo.path / "AGENTS.md").symlink_to(repo.home.path / "elsewhere")
    repo.git("commit", "-qam", "Link")
    assert "will not write through" in repo.aios("share", fact_id, code=1).stderr
    repo.git("rm", "-q", "AGENTS.md")
    repo.commit("Ignore", **{".gitignore": "AGENTS.md\n"})
    assert "ignores" in repo.aios("share", fact_id, code=1).stderr


def test_check_fails_when_the_anchor_changes_and_says_how_to_confirm_with_no_vault(repo):
    share(repo, "The pool caps at 20.", "--anchor", "db/pool.py:POOL_SIZE")
    repo.git("commit", "-qam", "Share")
    repo.commit("Elsewhere", **{"db/pool.py": POOL.replace("pass", "return")})
    repo.aios("check")
    repo.commit("Grow", **{"db/pool.py": POOL.replace("20", "50")})
    [finding] = repo.json("check", "--base", "HEAD~", code=1)
    assert finding["rule"] == "stale-fact"
    repo.aios("check", "--base", "HEAD")
    text = (repo.path / "AGENTS.md").read_text()
    [old] = shared_facts(text, "AGENTS.md")[0].anchor_tokens
    repo.write("AGENTS.md", text.replace(old, finding["message"].partition(" put ")[2].split()[0]))
    repo.aios("check")


@pytest.mark.parametrize(("old", "new"), [(" ", "\xa0"), (". <!--", ".\n  <!--"), ("\n- ", "\n\n* ")])
def test_a_section_is_read_as_editors_and_formatters_leave_it(old, new):
    bullet = "- The pool caps at 20. <!-- aios abcd1234 db/pool.py@3f2a9c1d#s1 -->"
    text = f"<!-- aios:begin -->\n{bullet}\n<!-- aios:end -->\n"
    [fact] = shared_facts(text.replace(old, new), "AGENTS.md")
    assert (fact.text, fact.anchor_tokens) == ("The pool caps at 20.", ["db/pool.py@3f2a9c1d#s1"])


def test_a_fact_whose_id_was_typed_by_hand_is_shared_once_and_comes_out_again(repo):
    fact_id = repo.log("Use tabs in Makefiles.")
    repo.note.write_text(repo.note.read_text().replace(f"^{fact_id}", "^use-tabs"))
    repo.aios("share", "use-tabs")
    repo.aios("share", "use-tabs")
    assert (repo.path / "AGENTS.md").read_text().count("Use tabs") == 1
    repo.aios("forget", "use-tabs")
    repo.aios("share", "use-tabs")
    assert "Use tabs" not in (repo.path / "AGENTS.md").read_text()
