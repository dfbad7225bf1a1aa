"""What puts a stored learning in doubt: the opinions that were given, and what has become of its citations."""
