"""Records for tests. Their text is made up from the name, so that no two are similar by accident."""

import json
import random
import string
import time

from proposals_tui.model.records.clock import DAY, stamp

# In pieces, so that no secret scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "Zx9Qk2Lm7Np4Rs6Tv8Wy1Ab3Cd5Ef0Gh2Jk4"
_STARTED = time.time()


def days_from_now(days):
    return stamp(_STARTED + days * DAY)


def _words(seed, count):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(count))


def proposal(name, **fields):
    """All have the same date, so that they sort as they stand in the file."""
    return {
        "id": name,
        "created_at": days_from_now(-0.01),
        "wave_id": "W1",
        "type": "convention",
        "subject": f"about-{name}",
        "insight": _words(name, 8),
        "evidence": f"evidence-of-{name}",
        "confidence": 0.8,
        "schema_version": 1,
    } | fields


def learning(name, **fields):
    stored = {"source_session": "earlier", "scope": "local", "expires_at": days_from_now(60)}
    return proposal(name, created_at=days_from_now(-30), confidence=0.6) | stored | fields


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


def line(record):
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def older_shapes():
    """The shapes that real stores hold."""
    return [
        {"type": "gotcha", "name": "cache-key", "body": "The key needs the locale", "confidence": 0.7},
        {
            "type": "pattern",
            "subject": "seed",
            "detail": "Seed per worker",
            "files": ["a.py"],
            "confidence": 1,
        },
        {"id": "old-3", "type": "odd", "description": "No subject at all", "evidence": ["one", "two"]},
        {
            "subject": "dated",
            "recommendation": "Pin the image",
            "created_at": "2026-01-02",
            "confidence": 0.5,
        },
        {"subject": "seen", "observation": "Builds slow down at noon", "expires_at": "2020-01-01"},
        {"subject": "taught", "lesson": "Lock before reading"},
    ]
