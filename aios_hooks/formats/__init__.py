"""The vault's own file formats: text to values, and splices that keep every other byte. No I/O."""
