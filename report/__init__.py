"""Results as sentences, tables, JSON, charts and HTML."""
