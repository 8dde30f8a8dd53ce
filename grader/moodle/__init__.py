"""Moodle's mobile web service, which any teacher may use. This package has the only code that reaches a network."""
