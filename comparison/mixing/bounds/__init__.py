"""Lower bounds on the distance from random, by simulation."""
