"""What some hands do to a deck: mixing, tricks, deals and shoes."""
