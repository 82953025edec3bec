"""Turning digests into facts.

`job.py` is a whole ingest, `automatic.py` the one that needs no command, and `in_session.py` the one whose model is
an agent session's. Each adds the steps of `queue/changes.py` to a `queue/draft.py`, and commits it.
"""
