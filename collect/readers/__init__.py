"""From a file's bytes to its rows. `detect.py` tells the formats apart."""
