"""Precedents: earlier conversations, and commits that give a reason, quoted where they bear on the work.

`conversations` and `commits` find them, and `building` keeps them in an index in the background. In a hook, `matching`
picks the one that the work calls for, `later` adds what amends it, and `delivery` decides what the agent may be given.
"""
