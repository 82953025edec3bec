"""What the user typed below or beside a fact outlives a change to the fact."""

import pytest

PARENT = "- Deploy on Fridays <!-- 2026-03-02 user --> ^abcd12\n"
CHILDREN = "\t- tag first\n\t\t- with the date\n\t- then push\n"
DETAILS = "- tag first - with the date - then push"


def write(repo, bullets):
    repo.note.write_text(f"# app\n## Rules\n- Be brief\n{bullets}- Be kind\n")


@pytest.mark.parametrize("parent", [PARENT, "* Deploy on Fridays\n"])
@pytest.mark.parametrize("text", ["Deploy on Mondays", f"Deploy on Mondays {DETAILS}"])
def test_a_correction_takes_over_the_sub_bullets(repo, parent, text):
    write(repo, parent + CHILDREN)
    (old,) = [fact["id"] for fact in repo.json("facts") if "Deploy" in fact["text"]]
    for _ in range(2):
        repo.aios("correct", old, text)
    assert sorted(repo.facts()) == ["Be brief", "Be kind", f"Deploy on Mondays {DETAILS}"]
    assert CHILDREN in repo.note.read_text()
    assert "Deploy on Fridays" in repo.facts("--all")


def test_a_correction_that_restates_the_sub_bullets_replaces_them(repo):
    write(repo, PARENT + CHILDREN)
    repo.aios("correct", "abcd12", "Deploy on Fridays - tag last")
    assert sorted(repo.facts()) == ["Be brief", "Be kind", "Deploy on Fridays - tag last"]


def test_the_sub_bullets_of_a_forgotten_fact_stand_by_themselves(repo):
    write(repo, PARENT + CHILDREN)
    repo.aios("forget", "abcd12")
    assert sorted(repo.facts()) == ["Be brief", "Be kind", "tag first - with the date", "then push"]


def test_sub_bullets_that_finish_a_forgotten_sentence_go_with_it(repo):
    write(repo, PARENT.replace("Deploy on Fridays", "Never do these:") + CHILDREN)
    repo.aios("forget", "abcd12")
    assert sorted(repo.facts()) == ["Be brief", "Be kind"]
    assert f"Never do these: {DETAILS}" in repo.facts("--all")


def test_ticking_a_todo_leaves_those_below_it_open(repo):
    write(repo, "- [x] Release\n  - [x] Tag\n  - [ ] Announce\n    - by mail\n")
    assert sorted(repo.facts()) == ["Announce - by mail", "Be brief", "Be kind"]


def test_what_is_set_apart_below_a_fact_does_not_join_the_bullet_above(repo):
    write(repo, PARENT + "    - Tag first <!-- 2026-03-02 user --> ^abcd13\n    - Then push\n\n    Why: it is quiet.\n")
    repo.aios("correct", "abcd12", "Deploy on Mondays")
    assert sorted(repo.facts()) == ["Be brief", "Be kind", "Deploy on Mondays", "Tag first", "Then push"]


def test_a_comment_that_opens_beside_a_forgotten_fact_still_hides_its_lines(repo):
    write(repo, "- Deploy on Fridays %% once:\n- Push to main\n%% ^abcd12\n")
    repo.aios("forget", "abcd12")
    assert sorted(repo.facts()) == ["Be brief", "Be kind"]
    assert "Push to main" in repo.note.read_text()
