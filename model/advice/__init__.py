"""Help in judging a record. The modules here make warnings and fixes of what the folders find."""
