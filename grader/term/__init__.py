"""A whole course: a view of its assignments' stores, which changes none of them and runs no program."""
