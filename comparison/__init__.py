"""Tricks, deals and mixing under an estimate."""
