"""Finds programs that are more alike than chance explains. It reads text, and runs nothing."""
