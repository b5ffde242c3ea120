"""Laws of the whole order that are known exactly."""
