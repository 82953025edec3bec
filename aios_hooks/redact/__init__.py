"""The one redactor, which takes secrets out of text. `redactor.py` is the way in."""
