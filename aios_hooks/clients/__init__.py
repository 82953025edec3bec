"""All that is particular to an agent client: one folder each, held to `protocol.py` and named in `registry.py`."""
