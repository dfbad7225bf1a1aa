"""Which agents get a learning: the host's selection, its rules, and what a change costs."""
