import time


def context_of(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def read(session, name, **fields):
    return context_of(
        session.hook("PostToolUse", tool_name="Read", tool_input={"file_path": str(session.cwd / name)}, **fields)
    )


def test_a_files_facts_arrive_once_for_each_context(repo):
    session = repo.session()
    repo.log("The greeting is translated elsewhere.", "--anchor", "README.md")
    assert read(session, "other.md") == ""
    assert "translated elsewhere" in read(session, "README.md")
    assert read(session, "README.md") == ""
    by_shell = session.hook("PostToolUse", tool_name="Bash", tool_input={"command": "cat README.md|wc"}, agent_id="a1")
    assert "translated elsewhere" in context_of(by_shell)
    assert read(repo.session(), "README.md") == ""  # the start gave it


def test_a_secret_typed_into_a_note_reaches_no_model(repo):
    token = "ghp_" + "Zq7Lw2Xv9Kp4" * 3
    session = repo.session()
    repo.log("The key is KEY here.", "--anchor", "README.md")
    repo.note.write_text(repo.note.read_text().replace("KEY", token) + "\n<private>\n- My salary.\n</private>\n")
    for given in (read(session, "README.md"), repo.session().context):
        assert "The key is [redacted] here." in given
        assert "salary" not in given


def test_routed_loading_gives_only_rules(repo):
    repo.home.configure('load = "routed"')
    repo.log("Always use pnpm.", "--kind", "rule")
    repo.log("A plain fact.")
    context = repo.session().context
    assert "Always use pnpm." in context
    assert "A plain fact." not in context
    assert "Knowledge Map" not in context


def test_a_checkpoint_survives_an_ingest_and_is_restored_once(repo):
    session = repo.session()
    session.turn("Migrate billing to the new API")
    repo.aios("ingest")
    session.say("Now the refunds")
    session.ran("pytest refunds", "Exit code 1", failed=True)
    session.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(repo.path / "refunds.py")})
    assert session.hook("PreCompact", trigger="auto") == {}
    context = session.start("compact").context
    for line in ("Goal: Migrate billing", "request: Now the refunds", "touched: refunds.py", "failing: pytest refunds"):
        assert line in context
    assert "Checkpoint" not in session.start("resume").context


def test_status_tells_how_subagents_ended_and_what_hooks_did(repo):
    session = repo.session()
    for agent, output in (("a", "Found it."), ("b", " "), ("c", None)):
        session.hook("SubagentStart", agent_id=agent, agent_type="Explore")
        if output:
            assert (
                session.hook("SubagentStop", agent_id=agent, agent_type="Explore", last_assistant_message=output) == {}
            )
    session.hook("SubagentStop", agent_id="summariser", agent_type="")
    session.turn("Find the leak")
    session.end()
    status = repo.json("status")
    assert status["last_session"]["subagents"] == {"COMPLETE": 1, "FAILED": 2}
    assert status["last_session"]["tokens"] == (len(session.context.encode()) + 3) // 4
    assert {x["hook"]: x["did"] for x in status["hooks"]}["stop"] == "added a turn to the digest"
    assert repo.aios("status", "--line").stdout.startswith("AIOS main/app: 0 facts, ~")
    assert repo.home.aios("status", "--line").stdout == ""


def test_each_part_can_be_switched_off(repo):
    switches = "".join(f"{name} = false\n" for name in ("start", "files", "trail", "checkpoint", "subagents"))
    repo.home.configure(f"[hooks]\n{switches}[digest]\nenabled = false")
    repo.log("Never edit README.md.", "--kind", "rule")
    session = repo.session()
    session.turn("Do the work")
    session.hook("PreCompact")
    assert session.hook("SubagentStart", agent_id="a", agent_type="Explore") == {}
    assert (read(session, "README.md"), session.start("compact").context, repo.digests()) == ("", "", [])
    assert repo.json("status")["last_session"] is None


def test_an_upgrade_is_noticed_and_init_adds_the_new_hooks(repo):
    path = repo.path / ".claude/settings.json"
    wired = path.read_text()
    path.write_text(wired.replace('"PreCompact"', '"Gone"').replace("pre-compact", "gone"))
    (repo.home.path / ".local/share/aios/version").write_text("0.0.1")
    assert "run `aios init`" in repo.session().notice
    assert "Updated the wiring" in repo.aios("init").stdout
    assert "pre-compact" in path.read_text()


def test_a_bare_bullet_in_the_learnings_is_not_credited_to_the_user(repo):
    path = repo.home.vault / "AIOS/Learnings/main/learnings.md"
    path.parent.mkdir(parents=True)
    path.write_text("- Appended by anyone.\n")
    assert [fact["source"] for fact in repo.json("facts")] == ["agent"]


def test_a_session_that_moves_to_another_repo_leaves_each_turn_where_it_was_spoken(repo, wire):
    repo.aios("scope", "add", "work")
    other = wire(repo.home.repo("ledger"), "work")
    session = repo.session()
    for place, prompt in ((repo, "Plan the walrus"), (other, "Audit the heron"), (repo, "Ship the otter")):
        session.cwd = place.path
        session.turn(prompt)
        repo.session(), other.session()  # each catches up on sessions that are still open
    queued = {path.parent.name: path.read_text() for path in repo.digests()}
    assert [queued["app"].count(word) for word in ("walrus", "heron", "otter")] == [1, 0, 1]
    assert [queued["ledger"].count(word) for word in ("walrus", "heron", "otter")] == [0, 1, 0]


def test_a_turn_in_a_repo_without_digests_is_not_kept_by_the_next_repo(repo, wire):
    other = wire(repo.home.repo("diary"))
    repo.home.configure('[project."main/diary"]\ndigest.enabled = false')
    session = repo.session()
    for place, prompt in ((other, "Audit the heron"), (repo, "Ship the otter")):
        session.cwd = place.path
        session.turn(prompt)
    assert "otter" in repo.digests()[0].read_text()
    assert "heron" not in repo.home.everything_stored()


def test_a_checkpoint_does_not_bring_back_a_corrected_fact(repo):
    session = repo.session()
    session.turn("Remember that the pool caps at 20.")
    fact = repo.log("The pool caps at 20.")
    session.say("Now the refunds")
    repo.aios("correct", fact, "The pool caps at 50.")
    session.hook("PreCompact", trigger="auto")
    context = session.start("compact").context
    assert "Now the refunds" in context
    assert "caps at 20" not in context


def test_the_trail_has_the_files_that_a_shell_command_names_and_changes(repo):
    repo.commit("Add", **{"a.py": "1\n", "b.py": "1\n"})
    session = repo.session(start=False)
    time.sleep(1.1)  # past the hook's allowance for its own delay
    repo.write("a.py", "2\n")
    (repo.home.path / "outside").write_text("")
    command = f"cat b.py>a.py; touch {repo.home.path}/outside \0"
    session.hook("PostToolUse", tool_name="Bash", tool_input={"command": command}, duration_ms=5)
    [trail] = repo.home.path.glob(".local/state/aios/vaults/*/sessions/*/trails/*")
    assert [line.split("\t")[1:] for line in trail.read_text().splitlines()] == [["CHANGE", "a.py", "by a command"]]
