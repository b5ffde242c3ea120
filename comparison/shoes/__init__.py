"""Casino shoes: what a tracker can follow through a procedure, and what would hinder that."""
