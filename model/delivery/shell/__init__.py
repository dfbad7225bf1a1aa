"""Reading a command line as a shell does, for guards, cues and opened files alike.

The hook does this after every command. Importing a ready-made parser takes longer than it may run.
"""
