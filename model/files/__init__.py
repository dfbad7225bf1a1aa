"""The shared files as values, and the edits that turn one state of them into the next."""
