"""Loops compiled by numba, and the vector lanes in which they work on eight decks at once."""
