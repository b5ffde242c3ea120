"""Reference shufflers and named stacks, as data files with their sources."""
