"""The parts of the answer to `mix`."""
