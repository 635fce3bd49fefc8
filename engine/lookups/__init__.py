"""Optional look-ups on the web. Ringo works without any of them."""
