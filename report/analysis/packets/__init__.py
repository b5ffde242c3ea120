"""Answers about overhands, strips, boxes and cuts."""
