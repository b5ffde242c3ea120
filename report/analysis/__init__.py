"""The answers in words, tables and JSON, one question to a file."""
