"""The ratings and the items, held as arrays that change in place."""
