"""Routines: shuffles one after another, and the steps that they are made of."""
