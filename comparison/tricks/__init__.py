"""Card tricks, one a file. `catalogue.py` lists them."""
