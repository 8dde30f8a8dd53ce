"""Confinement on Linux. Like `child`, it is sent to a bare interpreter."""
