"""How far from random a routine leaves a deck. Start at `study.py`."""
