"""Grades students' interactive Python programs."""
