"""Predictions, picks and questions."""
