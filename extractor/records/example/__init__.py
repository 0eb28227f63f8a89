"""Wrappers: where a site keeps its fields, learnt from the values that a user typed."""
