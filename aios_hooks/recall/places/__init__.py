"""Facts that arrive at their place: with a file or folder, before a command, or when an error appears."""
