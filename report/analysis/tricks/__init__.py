"""The answers about card tricks."""
