"""Tests that a teacher already has. Only `Assignment.use_tests` imports this."""
