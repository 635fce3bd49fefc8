"""Lengths of time, in the seconds that every clock here counts."""

HOUR = 3_600
DAY = 24 * HOUR
WEEK = 7 * DAY
