"""Calling an API that the user has listed, without showing its credentials to the agent."""
