"""Measures of mixing besides the distance, one a file. `catalogue.py` lists them."""
