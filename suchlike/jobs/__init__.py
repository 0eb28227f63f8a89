"""The jobs, a folder each, and what is built on their answers: the catalogue and concepts."""
