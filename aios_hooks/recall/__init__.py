"""Reading memory back, for a session, a prompt, a search or a person."""
