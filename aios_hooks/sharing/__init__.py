"""`aios share`: putting facts in a repo's own instruction file, where teammates need no AIOS to read them."""
