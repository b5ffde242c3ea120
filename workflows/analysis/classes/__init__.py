"""Questions about several people at once: a class, or a dealer school."""
