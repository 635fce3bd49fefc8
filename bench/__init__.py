"""Ringo measured against its targets, beside other recommenders. Run `python -m bench`."""
