"""Our hook in a connected agent: what it gives at each event, and what it has given.

Most of this runs for every prompt, command and file, so it imports little.
"""
