"""What puts a stored learning in doubt: the opinions that were given, and what became of its citations."""
