"""Raw text to values in one form: dates, money, people and identifiers."""
