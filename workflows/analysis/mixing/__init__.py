"""What a routine leaves of a deck or a shoe, and proofs of it."""
