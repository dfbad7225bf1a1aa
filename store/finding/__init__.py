"""Has the user's own agent find lessons in notes, or in what the person has typed to an agent."""
