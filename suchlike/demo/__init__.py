"""Example sites and a search engine for them, served on loopback, so that the pipeline runs offline."""
