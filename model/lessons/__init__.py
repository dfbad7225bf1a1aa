"""The rule by which a connected agent gets lessons: at the start, for files, and for cues.

The hook runs this at every event, so nothing here imports `typing` or any other folder of the model.
"""
