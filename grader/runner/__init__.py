"""Runs one program in child processes. Students' code never runs in the grader's own."""
