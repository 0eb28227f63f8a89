"""The stages of a run: idempotent functions of a store and a run. A runner decides where to call them."""
