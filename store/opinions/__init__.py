"""Asking the user's own agent for a second opinion, keeping it, and tying records to what it suggests."""
