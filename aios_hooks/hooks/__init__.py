"""One module for each event that a client reports. `main.py` is the way in."""
