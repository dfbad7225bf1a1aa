"""Which agents get a learning, and when.

`lesson`, `choosing`, `cues`, `globs` and `headwords` are the rule of our hook, so they import little.
"""
