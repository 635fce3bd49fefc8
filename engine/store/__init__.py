"""The SQLite file, and all the SQL. Each module holds plain functions over a connection."""
