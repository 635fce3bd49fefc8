"""Looking after the file itself: its folder, its format, its backups."""
