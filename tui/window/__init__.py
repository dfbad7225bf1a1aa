"""Holds the main screen, and the bars around whichever page is open."""
