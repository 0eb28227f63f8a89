"""Reading a whole shop, or what its own search finds."""
