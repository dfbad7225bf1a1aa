"""Events as Claude Code sends them, and what the hook answers."""

import re

from proposals_tui.store.hook.hook import answer


def event(repo, name="SessionStart", **fields):
    return {"hook_event_name": name, "session_id": "s", "cwd": str(repo.root)} | fields


def read(repo, file="src/pay.py", **fields):
    return event(repo, "PostToolUse", tool_input={"file_path": str(repo.root / file)}) | fields


def ran(repo, command, **fields):
    return event(repo, "PostToolUse", tool_input={"command": command}) | fields


def typed(repo, prompt, **fields):
    return event(repo, "UserPromptSubmit", prompt=prompt) | fields


def told(an_event, agent="claude"):
    """Returns the text that the hook gives the model."""
    return answer(agent, an_event).get("hookSpecificOutput", {}).get("additionalContext", "")


def given(an_event, agent="claude"):
    """Returns the short ids of the lessons that the hook gives the model."""
    return re.findall(r"(?m)^- \[(.+?)\] ", told(an_event, agent))


def shown(repo, session):
    """Returns the sentence that the person sees as this session starts."""
    return answer("claude", event(repo, session_id=session)).get("systemMessage", "")


def about_to(repo, command=None, *, session="s", fields=None, **arguments):
    """Returns the event before a command, or before a tool with these arguments."""
    tool_input = arguments or {"command": command}
    return event(repo, "PreToolUse", session_id=session, tool_input=tool_input) | (fields or {})


def stopped(an_event):
    """Returns the short ids of the lessons for which the hook stops the call."""
    reason = answer("claude", an_event).get("hookSpecificOutput", {}).get("permissionDecisionReason", "")
    return re.findall(r"(?m)^- \[(.+?)\] ", reason)
