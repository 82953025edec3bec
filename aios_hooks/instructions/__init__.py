"""What a repo already tells agents: its instruction files and decision records, read in place and never copied."""
