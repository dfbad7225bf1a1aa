"""What memory holds already: related records, and passages of the instruction files."""
