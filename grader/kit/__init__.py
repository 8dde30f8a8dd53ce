"""The student's kit: one file that checks a program with recordings in place of the solution."""
