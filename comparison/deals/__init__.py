"""Deals: the chance of an event once a deck has been shuffled and dealt."""
