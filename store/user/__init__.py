"""What belongs to the user and not to a project."""
