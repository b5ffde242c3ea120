"""Questions about overhands, strips, boxes and cuts."""
