"""GitHub Actions and the hosted graders, a module for each."""
