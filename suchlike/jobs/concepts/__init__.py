"""Concepts: jobs that are kept under a name and run again, by hand or on a schedule."""
