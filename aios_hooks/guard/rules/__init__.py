"""The guard's rules, one family of commands a module. `guard/families.py` says which programs each is for."""
