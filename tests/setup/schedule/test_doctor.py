"""Here, because the schedulers' stand-ins are."""

import json
import time
from pathlib import Path

import pytest

from aios_hooks.background import scheduled_job
from aios_hooks.health.doctor.unattended import schedule as faults
from aios_hooks.vault.vault import open_vault

DAY = 86400


@pytest.mark.parametrize(
    ("last_success", "failure", "statuses"),
    [(-60, "", []), (60, "", ["warn"]), (7 * DAY, "", ["fail"]), (60, "Not logged in.", ["fail"])],
)
def test_one_missed_night_is_a_warning_and_a_dead_job_a_failure(home, last_success, failure, statuses):
    """`last_success` is in seconds before the latest run was due."""
    home.aios("schedule", "install")
    vault, record = open_vault(), Path(scheduled_job.record_path())
    record.write_text(json.dumps({**json.loads(record.read_text()), "installed": time.time() - 30 * DAY}))
    due = scheduled_job.job_of(vault).last_due()
    succeeded = due - last_success
    scheduled_job.save_results(vault, succeeded=succeeded, started=due + 1 if failure else succeeded, failure=failure)
    found = list(faults(vault))
    assert [fault.status for fault in found] == statuses
    assert all("aios schedule run" in fault.fix for fault in found)
