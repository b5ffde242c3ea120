"""From a file's rows to entries, set beside those that are stored already."""
