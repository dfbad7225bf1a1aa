"""The usual names of the files that agents load as instructions. Each agent says which it loads."""

INSTRUCTION_FILES = (
    "CLAUDE.md",
    "AGENTS.md",
    "GEMINI.md",
    ".claude/CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.override.md",
    ".github/copilot-instructions.md",
)
