"""Snapshots: copies of what git could not bring back, made before an agent's call, so that a loss can be undone.

`take.py` runs before a call, `compare.py` after it, and `restore.py` brings files back. `store.py` has the layout.
"""
