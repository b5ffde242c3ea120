"""How many riffles some hands need (`count.py`), and what to change (`diagnosis.py`)."""
