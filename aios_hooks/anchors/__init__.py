"""Pinning a fact to code, and checking whether that code has changed since."""
