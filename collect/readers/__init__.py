"""From a file's bytes to its rows. `detect.py` tells the formats apart.

`decklist.py` and the `*_file.py` modules read what a question is given, not recordings.
"""
