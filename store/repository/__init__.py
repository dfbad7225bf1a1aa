"""The project's source files and git history, read only."""
