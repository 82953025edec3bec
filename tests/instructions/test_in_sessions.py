"""What sessions make of the repo's own instruction files."""

import pytest

from aios_hooks.instructions.outdated import Outdated
from aios_hooks.vault.vault import open_vault
from tests.scratch import wait_for

RULE = "Never run `terraform apply` by hand."


def shared_section(command):
    bullet = f"- {RULE} <!-- aios abcd1234 kind=rule forbid-command={command} -->"
    return f"<!-- aios:begin -->\n{bullet}\n<!-- aios:end -->\n"


def warnings(repo, **options):
    context = repo.session(start=False).start(**options).context
    return [line for line in context.split("\n") if line.startswith("Out of date")]


def test_a_start_names_the_outdated_lines_in_one_line_until_they_are_mended(repo):
    repo.commit("Add", **{"scripts/up.sh": "up\n", "AGENTS.md": "# App\n\nRun `scripts/up.sh` QUAINT first.\n"})
    del repo.home.env["AIOS_BACKGROUND"]
    assert warnings(repo) == []
    wait_for(lambda: Outdated(open_vault(), str(repo.path)).is_fresh)
    repo.home.env["AIOS_BACKGROUND"] = "0"
    repo.git("rm", "-q", "scripts/up.sh")
    [line] = warnings(repo)
    assert "AGENTS.md:3: scripts/up.sh is gone." in line
    assert "QUAINT" not in repo.home.everything_stored()
    repo.write("AGENTS.md", "# App\n")
    assert warnings(repo) == []


def test_a_start_names_a_shared_fact_that_was_corrected(repo):
    repo.commit("Add", **{"CLAUDE.md": "# App\n"})
    repo.aios("share", fact_id := repo.log("Staging runs in Oslo."))
    repo.aios("correct", fact_id, "Staging runs in Riga.")
    assert f"aios share {fact_id}" in warnings(repo)[0]


@pytest.mark.parametrize(("claude_md", "is_given"), [("@AGENTS.md\n", False), ("See `@AGENTS.md`.\n", True)])
def test_what_the_client_loads_is_not_given_again(repo, claude_md, is_given):
    repo.commit("Add", **{"CLAUDE.md": claude_md, "AGENTS.md": "* **Staging** runs in Oslo\n"})
    repo.note.write_text("## Facts\n- Staging runs in Oslo.\n- Coupons expire at midnight.\n")
    session = repo.session()
    assert "Coupons" in session.context
    assert ("Oslo" in session.context) == is_given
    assert "runs in Oslo" not in str(session.hook("UserPromptSubmit", prompt="Where does staging run? Oslo?"))


def test_ingest_does_not_keep_what_the_repo_says(repo):
    repo.commit("Add", **{"AGENTS.md": "- Staging runs in Oslo.\n"})
    session = repo.session()
    session.turn("Remember that staging runs in Oslo.")
    session.turn("Remember that coupons expire at midnight.")
    repo.aios("ingest")
    assert repo.facts() == ["coupons expire at midnight."]


def test_a_check_from_the_repo_only_reminds_until_that_very_check_is_accepted(repo):
    session = repo.session()

    def answer():
        reply = session.hook("PreToolUse", tool_name="Bash", tool_input={"command": "make release"})
        output = reply.get("hookSpecificOutput", {})
        return output.get("permissionDecision") or ("reminder" if RULE in output.get("additionalContext", "") else "")

    repo.write("AGENTS.md", shared_section("make+release"))
    assert answer() == "reminder"
    assert [(x["id"], x["review"]) for x in repo.json("review")] == [("abcd1234", "check")]
    repo.aios("review", "--accept", "abcd1234")
    assert (answer(), repo.json("review")) == ("deny", [])
    repo.write("AGENTS.md", shared_section("make"))
    assert answer() != "deny"
    repo.aios("review", "--reject", "abcd1234")
    assert (answer(), repo.json("review")) == ("", [])


def test_instruction_files_and_decision_records_are_searched_in_place(repo):
    record = "# Queues\n\nWe chose RabbitMQ over Kafka.\n\nThe password=hunter2hunter2x1 opens it.\n"
    repo.commit("Add", **{"docs/adr/0007-queues.md": record, "db/AGENTS.md": shared_section("x"), "NOTES.md": "Kafka"})
    repo.log("Kafka is slow to start in CI.")
    hits = repo.json("search", "why did we choose RabbitMQ, not Kafka")
    assert [hit["path"] for hit in hits] == [str(repo.path / "docs/adr/0007-queues.md"), "AIOS/Projects/main/app.md"]
    assert "hunter2" not in str(repo.json("search", "password opens"))
    assert [hit["text"] for hit in repo.json("search", "terraform")] == [f"- {RULE}"]
    assert "rabbitmq" not in repo.home.everything_stored().lower()


def test_an_agent_is_sent_to_shared_facts_that_its_client_passes_over(repo):
    repo.write("AGENTS.md", shared_section("x"))  # it arrives after `wire` has written CLAUDE.local.md
    assert "AGENTS.md holds facts" in repo.session().context
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert "AGENTS.md holds facts" not in repo.session().context
