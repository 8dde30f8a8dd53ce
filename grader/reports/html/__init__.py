"""The HTML pages: single files that open from disk and fetch nothing."""
