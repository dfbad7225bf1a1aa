"""The interface behind which each coding agent's peculiarities lie. Its cases are the files in known/.

The hook imports this on every event, so it imports little.
"""

from __future__ import annotations


class Agent:
    """What we know of one coding agent. Paths are relative to the project's root."""

    name: str  # as it is typed on the command line, and the name of its file in known/

    # Its config.
    config_file: str  # the file that `connect` changes
    events: tuple[tuple[str, str | None], ...]  # the events that we hook, each with the tools that it is for
    timeout = 5  # for one run of the hook, in the agent's own unit
    first_step: str  # what is left for the person to do after `connect`
    has_permission_rules = False  # whether `connect` can make it ask before it decides

    # Its headless run, which answers one prompt.
    gives_opinions = False
    attaches_named_files = False  # whether `@name` in a prompt sends that file along
    prints_json = False  # whether it wraps its answer in an object of its own

    @property
    def title(self) -> str:
        """Returns the name as it is written in a sentence."""
        return self.name.title()

    def headless_command(self, schema: str, scratch: str) -> list[str]:
        """Returns the command that answers the prompt on stdin, in the JSON `schema`, and can only read.

        It may write files that the command needs into the folder `scratch`.
        """
        raise NotImplementedError
