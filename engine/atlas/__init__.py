"""What Ringo knows before anyone rates. It is model-written; docs/atlas.md gives the format."""
