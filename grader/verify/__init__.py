"""Tests an assignment for its author."""
