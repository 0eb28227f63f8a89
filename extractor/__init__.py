"""One page in, findings out. Pure functions: no network, store or terminal."""
