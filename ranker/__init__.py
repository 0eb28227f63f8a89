"""Many findings in, one answer out. Pure functions: no network, store or terminal."""
