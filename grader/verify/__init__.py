"""Tells an author whether an assignment can be trusted."""
