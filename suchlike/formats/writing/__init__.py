"""Answers as files and terminal output."""
