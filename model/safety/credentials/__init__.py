"""The ways to recognise a credential: by its format, or by the label in front of it."""
