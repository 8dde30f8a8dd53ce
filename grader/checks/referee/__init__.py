"""Referees a live dialogue: its screens, the messages on them, and what held."""
