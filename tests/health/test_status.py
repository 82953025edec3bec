def test_a_dispute_counts_as_waiting_for_review(home, repo):
    rivals = (
        "- The CDN is Fastly. <!-- 2026-03-02 user replaces=aaaaaaaa --> ^bbbbbbbb\n"
        "- The CDN is Akamai. <!-- 2026-03-02 user replaces=aaaaaaaa --> ^cccccccc\n"
    )
    (home.vault / "AIOS/Projects/main/app.md").write_text(f"# app\n\n## Facts\n{rivals}")
    assert len(repo.json("review")) == 2
    assert "2 to review" in repo.aios("status", "--line").stdout


def test_cues_are_asked_for_only_when_a_fact_depends_on_them(repo):
    repo.log("The pool caps at twenty.")
    assert "without cues" not in repo.aios("status").stdout
    repo.home.configure('load = "routed"')
    assert "Not loaded at a start, and without cues for a prompt: 1 fact." in repo.aios("status").stdout
