"""The parts of `Project`, by subject."""
