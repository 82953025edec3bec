def test_a_fact_that_contradicts_an_instruction_file_is_named_with_that_line(repo):
    repo.commit("Tell agents", **{"AGENTS.md": "# App\n\n- Use pnpm.\n", "legacy/AGENTS.md": "- Use yarn.\n"})
    repo.log("Use pnpm, never npm.")
    assert repo.json("lint") == []
    wrong = repo.log("Use npm.")
    (finding,) = repo.json("lint", code=1)
    assert finding["rule"] == "contradiction"
    assert f'Fact {wrong} contradicts AGENTS.md:3 of app, which says "Use pnpm."' in finding["message"]
