"""How the host chooses learnings for an agent: its scores, its selection and its rules."""
