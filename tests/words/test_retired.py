import pytest

from aios_hooks.formats.fact import Fact
from aios_hooks.words.retired import RetiredFacts

LAG = "The replica lags by 30 seconds."


def matcher(old, new=""):
    retired = Fact("old00001", old, "fact")
    retired.attrs["by"] = "new00001"
    return RetiredFacts([retired], [Fact("new00001", new, "fact")] if new else [])


@pytest.mark.parametrize(
    "text",
    [
        "The replica lags by **30** seconds.",
        "Mind that the `replica` lags by\n_30_ seconds, so wait.",
        "THE REPLICA LAGS BY <b>30</b> SECONDS",
        "The [replica](https://example.com/db) lags by 30 seconds",
        "See [[app#^old00001]].",
    ],
)
def test_a_quote_is_found_through_any_markup(text):
    assert matcher(LAG).found_in(text).id == "old00001"


@pytest.mark.parametrize(
    ("old", "text"),
    [
        ("The pool caps at 2.", "The pool caps at 25."),
        ("The pool caps at 2.", "The pool caps at 2.5."),
        ("We write it in C.", "We write it in C++."),
        ("Use tabs.", "Makefiles must use tabs in every recipe."),
    ],
)
def test_other_words_are_no_quote(old, text):
    assert not matcher(old).found_in(text)


def test_a_fact_that_extends_a_retired_one_is_no_quote_of_it():
    longer = "The replica lags by 30 seconds, because of the link."
    assert not matcher(LAG, longer).found_in(longer, record=True)


def test_a_rewording_counts_only_in_a_record_and_only_for_what_is_outdated():
    retired = matcher(LAG, "The replica lags by 5 seconds.")
    assert retired.found_in("saw 30 seconds of lagging on replicas", record=True)
    assert not retired.found_in("saw 30 seconds of lagging on replicas")
    assert not retired.found_in("saw 5 seconds of lagging on replicas", record=True)


def test_neither_search_nor_the_prompt_hook_serves_a_forgotten_fact_in_bold(repo):
    wiki = repo.home.vault / "AIOS/Wiki/main/Replica.md"
    wiki.parent.mkdir(parents=True, exist_ok=True)
    wiki.write_text("The pgbouncer replica lags by **30** seconds.\n")
    fact = repo.log("The pgbouncer replica lags by 30 seconds.")

    def served():
        found = repo.aios("search", "pgbouncer replica").stdout
        routed = repo.session(start=False).hook("UserPromptSubmit", prompt="why does the pgbouncer replica lag?")
        return "**30**" in found, "**30**" in str(routed)

    assert served() == (True, True)
    repo.aios("forget", fact)
    assert served() == (False, False)
