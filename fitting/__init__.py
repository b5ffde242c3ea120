"""Observations in, a fit out."""
