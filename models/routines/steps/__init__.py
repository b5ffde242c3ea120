"""The steps of a routine. `catalogue.py` lists them."""
