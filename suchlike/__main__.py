"""`python -m suchlike`."""

from suchlike.cli import main

main()
