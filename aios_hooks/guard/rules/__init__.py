"""The guard's rules, one family of commands a module. `guard/check.py` loads a family by name on first use."""
