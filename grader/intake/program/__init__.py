"""Which of a student's files is the program, and what its text is."""
