"""The `synonyms` job: reading a shop's files, keeping the pairs, and exporting them."""
