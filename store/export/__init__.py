"""Keeping the lessons in a marked block of an instruction file."""
