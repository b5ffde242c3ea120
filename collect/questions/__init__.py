"""Readers of the files that a question is given: a decklist, routines, a house standard."""
