"""Making a write durable: the lock, the journal, the commit, and undo."""
