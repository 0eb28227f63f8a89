"""A shop's titles, queries and clicks to pairs of terms that can replace each other in a search."""
