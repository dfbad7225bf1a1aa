"""Queueing notes as they are written, or the lessons that the user's agent drafts from notes and prompts."""
