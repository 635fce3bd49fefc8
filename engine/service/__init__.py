"""The async API, as parts with one subject each. `ringo.py` puts them together."""
