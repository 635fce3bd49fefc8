"""Finding entries, making them and correcting them."""
