"""Every figure, drawn once for the browser, the report and `--plot`."""
