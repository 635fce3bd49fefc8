"""The steps from one format to the next. A released one is never edited."""
