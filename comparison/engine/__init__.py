"""Seeded simulation on any number of cores, with a fit's uncertainty carried through it."""
