"""One record: its line, its fields and limits, and the forms that the host gives it."""
