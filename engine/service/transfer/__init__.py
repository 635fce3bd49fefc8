"""Ratings in and out by file."""
