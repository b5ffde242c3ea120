"""From one typed text to an entry: symbols, packet sizes, deck orders and their repairs."""
