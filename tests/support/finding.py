"""Past prompts, and an agent's answer about them."""

from tests.support.repo import File

SAID = "no, ask git for it, the library did not catch that ignored file last time"


def lesson(subject="status-by-git", quote="the library did not catch that", **fields):
    return {
        "type": "convention",
        "subject": subject,
        "confidence": 0.8,
        "insight": f"Advice on {subject}.",
        "paths": [],
        "cues": [],
        "quotes": [quote],
    } | fields


def answer(*lessons):
    return {"lessons": list(lessons)}


def type_to_claude(home, *texts, folder, session="one"):
    """Adds prompts to Claude's history, each a second after the last."""
    history = File(home / ".claude/history.jsonl")
    history.path.parent.mkdir(exist_ok=True)
    for text in texts:
        instant = 1_790_000_000_000 + 1000 * len(history.records)
        history.append({"display": text, "timestamp": instant, "project": str(folder), "sessionId": session})
