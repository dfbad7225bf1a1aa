"""Asking the user's own agent for a second opinion."""
