"""What is counted in recordings, and tested, with no model fitted."""
