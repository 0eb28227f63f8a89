"""Name a few things; get the rest of their kind."""
