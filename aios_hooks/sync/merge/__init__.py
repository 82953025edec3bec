"""Three-way merges of the vault's files, from `base` to `ours` (this clone) and `theirs` (the remote).

None of them fails or writes a conflict marker. Where an order or a winner must be chosen, theirs comes first, since
other clones may have it already.
"""
