"""How many riffles some hands need, what gives their deck away, and what to change."""
