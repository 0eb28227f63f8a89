"""`suchlike serve`: pages and a JSON API over one store."""
