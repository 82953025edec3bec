"""A copy of vault-1, which version 0.1.0 wrote on a machine whose home was /home/dev."""

import shutil
from pathlib import Path

ORIGINAL = Path(__file__).with_name("vault-1")


def copy_with_repo(home, original=ORIGINAL):
    """Puts the vault in the home's default place, and returns a clone of its project, not yet wired."""
    shutil.copytree(original, home.vault)
    repo = home.repo("checkout")
    repo.git("remote", "add", "origin", "git@example.com:team/shop.git")
    repo.commit("Add the pool", **{"db/pool.py": "POOL_SIZE = 20\n"})
    return repo
