"""The throwaway project of `--demo`."""
