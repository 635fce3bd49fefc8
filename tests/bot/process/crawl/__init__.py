"""One test that uses every command, and presses every button that it can reach."""
