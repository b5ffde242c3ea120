"""The browser app: parse a request, call a workflow, show a report."""
