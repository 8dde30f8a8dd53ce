"""Comparers of what two runs gave: values, printed lines and messages."""
