def test_each_branch_gets_its_own_open_work_and_small_talk_never_replaces_it(repo):
    other = repo.path.parent / "other"
    repo.git("worktree", "add", "-q", "-b", "exports", other)
    session = repo.session()
    session.turn("Move the importer to streams", "Half done, still to do the CSV reader.")
    session.turn("thanks", "Bye!")
    session = repo.session(other)
    (other / "README.md").write_text("changed\n")
    session.turn("Add a PDF export", "The PDF export has a first page.")
    for folder in (other, repo.path, repo.path):
        repo.session(folder).turn("How is your day going?", "Very well, thank you!")

    here, there = repo.session().context, repo.session(other).context
    assert "ended with: Half done, still to do the CSV reader." in here
    assert "Other branches with open work: exports (" in here
    assert ("PDF" in here, "Bye" in here, "CSV" in there) == (False, False, False)
    assert "ended with: The PDF export has a first page." in there
    assert {row["branch"]: row["closing"] for row in repo.json("activity")["left_off"]} == {
        "main": "Half done, still to do the CSV reader.",
        "exports": "The PDF export has a first page.",
    }

    repo.git("worktree", "remove", "--force", other)
    repo.git("branch", "-D", "exports")
    assert "exports" not in repo.session().context
