"""What can be asked of a deal. `parse.py` reads the words."""
