"""What a reviewer does: propose, decide, look after learnings, undo, check and repair."""
