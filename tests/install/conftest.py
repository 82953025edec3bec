import os
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from aios_hooks.formats.hashing import short_hash
from tests.harness import unavailable
from tests.scratch import ROOT


@pytest.fixture(scope="session")
def wheelhouse(tmp_path_factory):
    """Downloads what an install needs, once for all workers, so that the installs themselves run offline."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def filled_for(python):
        folder = shared / f"wheels-{short_hash(python)}"
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                subprocess.run([python, "-m", "venv", f"{folder}.pip"], check=True)
                pip = [f"{folder}.pip/bin/python", "-m", "pip", "wheel", "--wheel-dir", f"{folder}.part"]
                done = subprocess.run([*pip, "hatchling", "pip", f"{ROOT}[pdf]"], capture_output=True, text=True)
                if done.returncode:
                    unavailable(f"cannot download the dependencies: {done.stderr[-500:]}")
                next(Path(f"{folder}.part").glob("aios_hooks-*")).unlink()
                os.rename(f"{folder}.part", folder)
        return folder

    return filled_for
