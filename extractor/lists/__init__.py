"""Finding the lists on a page that hold a seed."""
