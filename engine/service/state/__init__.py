"""What is kept in memory, as a mirror of the database."""
