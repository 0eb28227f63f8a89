"""Ways to run the cluster. Not part of the installed package."""
