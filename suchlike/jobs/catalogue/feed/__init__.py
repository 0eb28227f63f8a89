"""From the rows of a list of offers, or of a shop's export, to sightings."""
