import pytest

from tests.recall.precedents.story import RETRY, settle_the_budget


@pytest.fixture
def settled(repo):
    """A repo in which an earlier conversation settled the number of retries."""
    repo.commit("Add the retrier", **{"net/retry.py": RETRY})
    settle_the_budget(repo)
    return repo
