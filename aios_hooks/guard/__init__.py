"""The guard: whether a tool call would destroy or show something that its user would want a say in.

`check.py` is the way in. Every rule family has one function, `check(call, scene)`, and is imported on first use.
"""
