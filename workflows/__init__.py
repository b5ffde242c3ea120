"""What a user asks for, joining the store, the fit and the comparisons."""
