"""Who may write what where: zones, the wall between scopes, grants, and the screen for outside text."""
