"""Many pages' records to settled values, offers and items."""
