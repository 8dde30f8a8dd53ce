"""Python: how its programs are read, run and explained."""
