"""Many pages' records to their values, offers and items."""
