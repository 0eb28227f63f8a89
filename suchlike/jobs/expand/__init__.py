"""The expand job: seeds in, the rest of their kind out."""
