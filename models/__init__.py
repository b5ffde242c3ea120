"""The shared nouns, the riffle models and their kernels, and routines."""
