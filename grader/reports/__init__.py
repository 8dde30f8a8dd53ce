"""One module a format, each a function of results alone."""
