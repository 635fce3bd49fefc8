"""Choosing items: picks, warnings, picks for a group, and interview questions."""
