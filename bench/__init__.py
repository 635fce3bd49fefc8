"""Ringo measured beside other recommenders. Run `python -m bench`."""
