"""The riffle models, one to a file, and the table that each compiles to."""
