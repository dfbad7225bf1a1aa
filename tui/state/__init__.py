"""What the screen shows and where its cursor is, free of Textual."""
