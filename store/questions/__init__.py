"""Answers that need more than the shared files."""
