"""Reference shufflers, named stacks and routines, and the photo reader's weights."""
