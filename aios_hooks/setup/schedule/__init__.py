"""Ingesting unattended: on this machine, or in the cloud."""
