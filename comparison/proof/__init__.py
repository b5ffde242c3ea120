"""Bounding the distance from both sides, by annealing over the ways of reaching an order."""
