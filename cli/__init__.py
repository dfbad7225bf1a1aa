"""The commands. Internal: the contract is the command line itself."""
