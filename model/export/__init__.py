"""Lessons as Markdown, and the marked block that holds them in someone else's file.

The hook reads blocks too, so these modules import little.
"""
