"""The inspector, which looks closer at one lesson, and its tabs."""
