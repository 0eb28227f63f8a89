"""Corpora: pages that are mined once, and whose lists are then looked up."""
