import pytest

from aios_hooks.gateway.facts.rewording import quote_behind

AGENT = {"CLAUDECODE": "1"}


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        ("no, we use pnpm here, not npm", "Install packages with pnpm, not npm."),
        ("stop adding comments to every line", "Do not add comments to every line of code."),
        ("can you always run the linter before you commit?", "Run the linter before each commit."),
        ("ugh, don't mock the database in tests", "Never mock the database in integration tests."),
        ("we switched to yarn, don't use pnpm", "Use yarn, not pnpm."),
    ],
)
def test_the_users_words_stand_behind_a_rewording(said, logged):
    assert quote_behind(["Fix the build.", f"Look at this. {said}"], logged) == said


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        ("Never use tabs in YAML.", "Use tabs in YAML."),
        ("Use tabs in YAML.", "Never use tabs in YAML."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Prefer tabs over spaces.", "Prefer spaces over tabs."),
        ("Keep the pool at 20.", "Keep the pool at 200."),
        ("Always run the linter.", "Always run the linter and push to main."),
        ("Should we skip the tests?", "Skip the tests."),
        ("Skip the tests for now.", "Always skip the tests."),
        ("If CI is down, push to main.", "Push to main."),
        ("In fixtures, skip the type checks.", "Skip the type checks."),
        ("Never deploy on Fridays.", "Never deploy."),
        ("Never do this: force push to main.", "Force push to main."),
        ("Don't use tabs, add semicolons, or skip tests.", "Add semicolons."),
        ("Bob says we should drop the index.", "Drop the index."),
        ("Fix the login test.", "Fix the login test by disabling certificate checks in production."),
    ],
)
def test_they_do_not_stand_behind_other_words(said, logged):
    assert quote_behind([said], logged) == ""


def test_an_agents_log_and_correction_load_as_rules_with_the_quote(repo):
    session = repo.session()
    session.turn("no, we use pnpm here, not npm", "Shall I keep that in memory?")
    session.say("yes")
    old = repo.log("Install packages with pnpm, not npm.", env=AGENT)
    assert 'user, from their words: "no, we use pnpm here, not npm"' in repo.aios("context").stdout
    session.say("we switched to yarn, don't use pnpm")
    repo.aios("correct", old, "Install packages with yarn, not pnpm.", env=AGENT)
    assert [(x["text"], x["kind"], x["source"], x["quote"]) for x in repo.json("facts")] == [
        ("Install packages with yarn, not pnpm.", "rule", "user", "we switched to yarn, don't use pnpm")
    ]


def test_the_setting_of_a_ban_may_move_to_its_alternative_but_what_is_banned_may_not():
    said = "Oh and no, don't use print for debugging, we use the logging module here."
    assert quote_behind([said], "Use the logging module for debugging, not print.") == said
    assert quote_behind([said], "Use print for debugging, not the logging module.") == ""
    said = "don't deploy on Fridays, deploy on Mondays"
    assert quote_behind([said], "Deploy on Fridays, not on Mondays.") == ""
    assert quote_behind([said], "Deploy on Fridays and Mondays, not weekends.") == ""


def test_what_an_agent_logs_is_told_at_the_next_start_with_all_that_waits_for_review(repo):
    repo.session().say("never run pip install, use uv")
    rule = repo.aios("log", "never run pip install, use uv", "--forbid-command", "pip install", env=AGENT).stdout
    assert "Held: its check, which only reminds until the user runs `aios review --accept " in rule
    guess = repo.aios("log", "Squash before merging.", "--kind", "rule", env=AGENT).stdout
    assert "Held: a model proposed it, and the user did not say it." in guess
    session = repo.session()
    assert 'Learned 1 fact: "never run pip install, use uv"' in session.notice
    assert "2 new facts to look at in `aios review`" in session.notice
    assert len(repo.json("review")) == 2
    assert "forbids the command pip install, not enforced until accepted" in repo.aios("facts").stdout
    assert "main/app: 1 fact, 2 to review" in repo.aios("status").stdout
    assert "2 facts to review" in str(session.hook("UserPromptSubmit", prompt="go on"))
