import pytest

from aios_hooks.formats.text import utf16_length
from aios_hooks.recall.places.mentions import error_names_in, paths_in
from tests.hooks.test_lifecycle import context_of, read


def type_facts(repo, *facts, heading="Facts"):
    with repo.note.open("a", encoding="utf-8") as note:
        note.write(f"\n## {heading}\n" + "".join(f"- {fact}\n" for fact in facts))


def shell(session, event, command, **fields):
    return context_of(session.hook(event, tool_name="Bash", tool_input={"command": command}, **fields))


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("See `db/Pool.py`, ./scripts/ and the Makefile.", {"db/pool.py", "scripts", "makefile"}),
        ("Keep it in docs/models/{provider}.md, or .env.", {"docs/models", ".env"}),
        ("Version 3.7 of https://example.com/a.py calls os.ReadFile.", set()),
    ],
)
def test_the_paths_that_a_fact_names(text, paths):
    assert paths_in(text) == paths


def test_the_errors_that_a_fact_names():
    text = "EADDRINUSE, `db.PoolTimeoutError` or TS2345 is no ValueError, and EMAIL and SHA256 are no Error."
    assert error_names_in(text) == {"EADDRINUSE", "PoolTimeoutError", "TS2345"}


def test_a_fact_comes_once_with_a_file_that_it_names_however_the_file_is_read(repo):
    repo.write("src/db/pool.py", "")
    repo.write("src/spool.py", "")
    type_facts(repo, "`db/pool.py` is generated.")
    session = repo.session(start=False)
    assert read(session, "src/spool.py") == ""
    assert "is generated" in shell(session, "PostToolUse", "cd src/db && grep -n SIZE pool.py")
    assert read(session, "src/db/pool.py") == ""


def test_a_folder_that_many_facts_name_brings_a_few_of_them_once(repo):
    type_facts(repo, *[f"Pages in docs/ follow habit {number}." for number in range(12)], "docs/api.md is generated.")
    session = repo.session(start=False)
    first = read(session, "docs/api.md")
    assert "is generated" in first
    assert first.count("\n- ") == 4
    assert read(session, "docs/guide.md") == ""


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("cd infra && env X=1 terraform apply -auto-approve", "state lock"),
        ("npm run test:ci | tail", "needs Redis"),
        ("uv run pytest -q", "shuffles"),
        ("npm run test", None),
        ("terraform plan", None),
        ("git commit -m 'terraform apply'", None),
        ("grep -r 'npm run test:ci' .", None),
    ],
)
def test_a_fact_comes_before_a_command_that_it_names(repo, command, wanted):
    type_facts(repo, "Terraform apply takes the state lock.", "`npm run test:ci` needs Redis.", "`pytest` shuffles.")
    reply = repo.session(start=False).hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert "permissionDecision" not in str(reply)
    assert (wanted in context_of(reply)) if wanted else (reply == {})


def test_a_fact_comes_when_an_error_that_it_quotes_appears(repo):
    type_facts(repo, 'If you see "port 5432 is already allocated", stop Postgres.', "EMFILE means a leaked watcher.")
    session = repo.session(start=False)
    assert shell(session, "PostToolUseFailure", "make up", error="Exit code 1\nno such target") == ""
    said = shell(session, "PostToolUseFailure", "make up", error="Exit code 1\nBind: Port 5433 is already allocated")
    assert "stop Postgres" in said
    assert "watcher" not in said


def test_every_rule_reaches_the_agent_however_many_there_are(repo):
    rules = [f"Rule {number} says that {'something long ' * 8}must hold." for number in range(160)]
    type_facts(repo, *rules, heading="Rules")
    session = repo.session()
    assert "more rules will follow" in session.context
    outputs = [session.context, context_of(session.hook("UserPromptSubmit", prompt="/aios-recall x"))]
    outputs += [read(session, "README.md") for _ in range(3)]
    assert all(utf16_length(output) <= 10_000 for output in outputs)
    assert [sum(rule in output for output in outputs) for rule in rules] == [1] * len(rules)
    assert outputs[-1] == ""


def test_rules_come_before_newer_facts_at_a_start(repo):
    rules = [f"Rule {number} must hold in every part of the code." for number in range(70)]
    type_facts(repo, *rules, heading="Rules")
    type_facts(repo, *[f"Gotcha {number} bites hard." for number in range(400)], heading="Gotchas")
    context = repo.session().context
    assert all(rule in context for rule in rules)


def test_the_map_at_a_start_leaves_out_other_projects(repo, wire):
    billing = repo.home.repo("billing")
    wire(billing)
    billing.log("Invoices are numbered by year.")
    with (repo.home.vault / "AIOS/Maps/main/Knowledge Map.md").open("a") as knowledge_map:
        for title in ("Billing runbook", "Style guide", "Releasing the app"):
            knowledge_map.write(f"- [[AIOS/Wiki/main/{title}|{title}]]\n")
    context = repo.session().context
    assert "billing" not in context.lower()
    assert context.index("Releasing the app") < context.index("Style guide")


def test_a_rule_of_one_package_stays_out_of_the_others(repo):
    repo.commit("Add", **{"packages/api/a.py": "", "packages/api-docs/b.md": "", "packages/web/c.ts": ""})
    repo.log("Handlers return snake_case payloads.", "--kind", "rule", "--under", "packages/api")
    at_root = repo.session()
    assert "snake_case" not in at_root.context
    assert read(at_root, "packages/web/c.ts") + read(at_root, "packages/api-docs/b.md") == ""
    assert "only for packages/api/" in shell(at_root, "PostToolUse", "cat packages/api/a.py")
    assert "snake_case" in repo.session(repo.path / "packages/api").context
    in_web = repo.session(repo.path / "packages/web")
    question = "do handlers return snake_case payloads"
    assert "snake_case" not in in_web.context + context_of(in_web.hook("UserPromptSubmit", prompt=question))
    assert "snake_case" in context_of(in_web.hook("UserPromptSubmit", prompt=f"{question} in the api?"))


@pytest.mark.parametrize(("pattern", "command"), [("make deploy", "cd . && make deploy ENV=prod"), ("ls", "ls -l")])
def test_a_fact_logged_before_a_command_is_loaded_and_comes_once_more_with_it(repo, pattern, command):
    repo.home.configure('load = "routed"')
    repo.log("Connect to the VPN first.", "--before", pattern)
    session = repo.session()
    assert f"before `{pattern}`" in session.context

    def run(command):
        return shell(session, "PreToolUse", command) + shell(session, "PostToolUse", command)

    assert run("make test") == ""
    assert run(command).count("VPN") == 1
    assert run(command) == ""


def test_a_fact_shows_the_users_words_and_that_it_is_contested_wherever_it_is_given(repo):
    type_facts(
        repo,
        "Format pool.py with yapf. <!-- 2026-03-02 user quote=ugh,+just+use+yapf kind=rule --> ^yapf0001",
        "Use black. <!-- 2026-03-03 agent replaces=yapf0001 status=proposed --> ^black001",
    )
    routed = repo.session(start=False).hook("UserPromptSubmit", prompt="why yapf?")
    for given in (repo.session().context, context_of(routed), read(repo.session(start=False), "pool.py")):
        assert '"ugh, just use yapf"' in given
        assert "contested" in given
        assert "black" not in given
