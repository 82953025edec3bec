"""Finding a symbol's definition in a file, and fingerprinting it.

Fingerprints stay in vaults for ever. So nothing here leans on `ast`, `tokenize`, `tomllib` or Unicode's tables, which
differ between versions of Python, and a change to what is hashed needs a new method letter in `document`.
"""
