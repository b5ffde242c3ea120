"""The command line: parse, call, show. Commands import their work on use, so `--help` is quick."""
