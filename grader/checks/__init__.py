"""What an author writes against, and what runs those checks on one submission."""
