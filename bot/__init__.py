"""The process: command line, settings, client and wiring."""
