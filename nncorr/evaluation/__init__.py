"""Scores, significance and reports."""
