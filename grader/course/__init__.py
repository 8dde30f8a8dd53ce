"""A course's settings."""
