"""Turning queued digests into facts: unattended in `job.py`, or by a session's own model in `in_session.py`."""
