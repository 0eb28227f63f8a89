"""Many pages' lists to one ranked list of names."""
