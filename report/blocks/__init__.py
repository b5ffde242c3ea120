"""What pages and sheets are made of, and how they become HTML."""
