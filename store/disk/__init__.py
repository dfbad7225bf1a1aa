"""Paths, and reading and writing bytes."""
