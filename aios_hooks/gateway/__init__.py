"""The one way to change a vault: the operations, who may ask for them, and where they land."""
