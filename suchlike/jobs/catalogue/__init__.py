"""One catalogue from the records of all shops."""
