"""Putting recordings in, looking through them, correcting and copying them."""
