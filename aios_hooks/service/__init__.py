"""What MCP clients and Python scripts may read and write, held to their grants."""
