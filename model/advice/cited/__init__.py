"""The files and commits that a record names."""
