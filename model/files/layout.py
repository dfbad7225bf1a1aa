"""The names of a store's files, as a project has them. Git and our messages call them so too.

`StoreFolder` turns such a name into a path. The hook needs these, so nothing is imported.
"""

STORE = ".orchestrator"
METRICS = f"{STORE}/metrics"

QUEUE = f"{METRICS}/proposals.jsonl"
LEARNINGS = f"{METRICS}/learnings.jsonl"
ARCHIVE = f"{METRICS}/learnings-archive.jsonl"
REJECTED = f"{STORE}/proposals.rejected.log"
LOCK = f"{METRICS}/proposals-write.lock"
GUARD = f"{LOCK}.acquire"

# Only the host writes these.
EMPTIED_QUEUES = f"{STORE}/runtime/proposals-archive.jsonl"
SESSION_LOCK = f"{STORE}/session.lock"

# These are private to one user.
REVIEW = f"{METRICS}/review"
JOURNAL = f"{REVIEW}/journal.jsonl"
PRIVATE_QUEUE = f"{REVIEW}/queue.jsonl"
QUARANTINE = f"{REVIEW}/quarantine.log"
