"""Help in judging a record: warnings, related records, reach and citations."""
