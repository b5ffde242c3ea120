"""The commands. Each imports its work on use, so that `--help` is quick."""
