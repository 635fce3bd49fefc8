"""The real bot in a local page that looks like Discord, with a throw-away database."""
