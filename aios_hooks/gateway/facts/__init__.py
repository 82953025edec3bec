"""The life of a fact: added, confirmed, held for review, superseded or retracted."""
