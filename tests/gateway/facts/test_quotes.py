import pytest

from aios_hooks.gateway.facts.quotes import says


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        ("Fix it. Never use tabs. Thanks", "Never use tabs."),
        ("/aios-log Is it up? Ask ops.", "Is it up? Ask ops."),
        ("No, we use pnpm here, not npm.", "The project uses pnpm, not npm."),
        ("No, we use pnpm here, not npm.", "Use pnpm."),
        ("please don't push to main directly", "Never push directly to main."),
        ("From now on, squash before merging", "Always squash before merging."),
        ("Fix the test, and remember that the API is v2.", "The API is v2."),
        ("Keep the pool at 20 because pgbouncer starves.", "Keep the pool at 20."),
        ("I prefer short answers.", "The user prefers short answers."),
        ("Staging resets nightly. It takes an hour. Go on.", "Staging resets nightly. It takes an hour."),
        ("好的。不要使用制表符。", "不要使用制表符"),
    ],
)
def test_the_users_statement_is_credited_when_lightly_reworded(turn, words):
    assert says(turn, words)


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        ("Never use tabs.", "Use tabs."),
        ("Use tabs.", "Never use tabs."),
        ("No tabs in YAML.", "Tabs in YAML."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Keep the pool at 20.", "Keep the pool at 200."),
        ("Always run the linter.", "Always run the linter and push to main."),
        ("Always run the linter.", "Deploys need no approval."),
        ("Should we skip the tests?", "Skip the tests."),
        ("Skip the tests, but only today.", "Skip the tests."),
        ("Skip the tests; only this once.", "Skip the tests."),
        ("If CI is down, push to main.", "Push to main."),
        ("Never do this: force push to main.", "Force push to main."),
        ("Don't use tabs, add semicolons, or skip tests.", "Add semicolons."),
        ("Bob says we should drop the index.", "We should drop the index."),
        ("We don't always rebase.", "We never rebase."),
        ("I don't remember that the API is v2.", "The API is v2."),
        ("Push to main…", "Push to main"),
        ("不要使用制表符。", "使用制表符"),
        ("Anything.", "the"),
    ],
)
def test_a_real_quote_does_not_launder_other_words(turn, words):
    assert not says(turn, words)
