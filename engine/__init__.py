"""Ringo without Discord: an async service over the catalogue, the maths and the store."""
