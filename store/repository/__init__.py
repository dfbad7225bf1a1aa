"""The project's source files and git. Only the merge driver and its setup write."""
