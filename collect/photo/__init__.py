"""A picture in, rows of cards out."""
