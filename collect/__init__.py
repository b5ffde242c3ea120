"""Notations, file readers, validation and the store. Imports no numerical library."""
