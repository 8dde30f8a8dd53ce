"""What an author writes against: the assignment, its checks and the student."""
