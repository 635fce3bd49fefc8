"""The SQLite file: the only truth, from which everything in memory is rebuilt."""
