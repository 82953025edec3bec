"""Connecting a repo and a client to the vault, and disconnecting them."""
