"""Folders and archives, and which of their files are within one student's reach."""
