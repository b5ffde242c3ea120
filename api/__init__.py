"""Record real riffles, fit models to them, and ask what those hands do to a deck."""
