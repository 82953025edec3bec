"""`aios check`: the lines of a repo's instruction files that its code has outgrown. It needs no vault."""
