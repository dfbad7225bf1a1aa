"""From the terminal's bytes to the name of an action."""
