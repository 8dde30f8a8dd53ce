"""Turns verdicts into marks."""
