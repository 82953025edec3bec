"""Rules that hold: a rule of the user's may carry a check, which forbids a command or some text in an edit.

`from_vault.py` is where checks come from. The rest knows only `Check`, wherever one was written down.
"""
