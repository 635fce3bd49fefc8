"""The operator's commands, one to a module."""
