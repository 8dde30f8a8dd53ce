"""Grades one class or one program."""
