"""The methods of `Project`, by subject."""
