"""Text as words and clauses: how alike two texts are, and whether they disagree."""
