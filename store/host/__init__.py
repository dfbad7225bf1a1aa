"""What the host keeps beside the shared files: its run, settings, summaries, rules and worktrees."""
