"""The pages of the main screen: what each draws, and what its keys do."""
