"""Questions about card tricks."""
