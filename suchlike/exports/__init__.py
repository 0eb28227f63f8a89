"""Results as files and terminal output."""
