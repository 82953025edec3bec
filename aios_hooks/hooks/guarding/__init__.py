"""What the hooks around a tool call do for the guard: judging the call, and taking and closing its snapshot."""
