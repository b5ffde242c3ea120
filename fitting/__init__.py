"""Observations in, findings out. Start at `fit.py` for riffles, and `packets/` for the rest."""
