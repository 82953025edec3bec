"""The user's own skills: adding, linking and checking them."""
