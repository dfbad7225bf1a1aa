"""The project's checkouts, source files and history."""
