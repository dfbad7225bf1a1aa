"""What must not be stored: credentials, personal data, hidden text and steering."""
