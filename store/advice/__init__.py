"""What the project's files, readers and opinions say about a record."""
