"""Reading a shell command without running it: which programs it would start, where, and with what."""
