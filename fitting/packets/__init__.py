"""Fitting a packet shuffle: `fit.py` is the way in."""
