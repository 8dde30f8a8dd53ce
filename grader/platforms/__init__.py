"""What the grader reads from other systems and writes for them, a module for each."""
