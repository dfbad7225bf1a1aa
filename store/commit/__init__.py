"""The one way to write: the lock, the journal and the writes, in a crash-safe order."""
