"""Predicting a score: the fitted model, its corrections, and the published methods."""
