"""What a session is given at its start, and when it first touches a file."""
