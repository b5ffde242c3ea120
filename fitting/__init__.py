"""Observations in, an estimate out."""
