"""What can be done. Each action is a pure function that returns the edits to make."""
