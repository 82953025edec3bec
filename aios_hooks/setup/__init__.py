"""Installing AIOS on a machine, making a vault, and uninstalling."""
