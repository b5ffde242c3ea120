"""Tricks and mixing under an estimate."""
