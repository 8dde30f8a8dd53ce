"""Joins the stages: intake, judging, gradebook, reports."""
