"""Reads the results out of what a program printed, whatever its prompts and sentences."""
