"""What can be rated, and how a typed name finds it."""
