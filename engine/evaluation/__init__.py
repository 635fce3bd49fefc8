"""Judging predictions against ratings that were held out."""
