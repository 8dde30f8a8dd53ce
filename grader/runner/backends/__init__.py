"""The ways of starting a child process."""
