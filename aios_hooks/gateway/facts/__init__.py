"""The life of a fact.

    append ─┬─▶ current ──▶ superseded (by a correction), retracted (forgotten) or aged (to keep its note short)
            └─▶ proposed ──▶ current (accepted) or retracted (rejected)

`append.py`, `correct.py` and `forget.py` decide what a request leads to, such as holding it for review. `verdicts.py`
carries out what the user then decides, and `states.py` makes each move.
"""
