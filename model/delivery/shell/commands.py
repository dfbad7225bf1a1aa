"""The programs that a command line runs, also through `sudo`, `bash -c` and their like."""

from __future__ import annotations

from functools import lru_cache

from proposals_tui.model.delivery.shell.syntax import Command, Findings, Parser, TooLong, Unreadable

_MOST_CHARACTERS = 1_000_000
_MOST_COMMANDS = 1000
_MOST_LAYERS = 5  # of programs that start each other
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
# Each runs the rest of its words as a command. Its options that are listed here take a value.
_WRAPPERS = {
    "builtin": "",
    "command": "",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n",
    "nohup": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -C -D -h -p -R -T -U --user --group",
    "time": "-f -o",
    "timeout": "-k -s --signal --kill-after",
    "xargs": "-a -d -E -I -L -n -P -s",
}
_TAKE_A_MESSAGE = frozenset(["commit", "merge", "notes", "stash", "tag"])
_OUR_NAMES = ("proposals-tui", "proposals_tui.cli")


@lru_cache(maxsize=1)  # each step of one event asks
def commands_in(text: str) -> list[Command]:
    """Returns each command that the text runs, or none if a shell would refuse it.

    `sudo git stash` gives itself and `git stash`. Of a very long text, only the start is read.
    """
    findings = Findings()
    _read(text[:_MOST_CHARACTERS], findings, Command("", 0), _MOST_LAYERS)
    return findings.commands


def own_words(command: Command) -> list[str]:
    """Returns the words and the redirected files of a command, without what it hands to our own program."""
    words = []
    for word in command.words:
        words.append(word)
        if word.rpartition("/")[2] in _OUR_NAMES:
            break
    return words + [file for _, file in command.redirections]


def text_for_cues(text: str) -> str:
    """Returns the commands' own words, line by line. A quoted text of several words is not among them."""
    lines: dict[int, list[str]] = {}
    for command in commands_in(text):
        lines.setdefault(command.line, []).extend(
            word for word in own_words(command) if len(word.split()) == 1
        )
    return "\n".join(map(" ".join, lines.values()))


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _read(text: str, findings: Findings, outer: Command, layers: int) -> None:
    """Adds the text's commands to the findings, and then those that they start."""
    first = len(findings.commands)
    try:
        Parser(text, findings, outer.folder, outer.line).read()
    except Unreadable:
        del findings.commands[first:]
    except TooLong:
        del findings.commands[_MOST_COMMANDS:]
    for command in findings.commands[first:_MOST_COMMANDS]:
        command.words = _without_message(command.words)
        _follow(command, findings, layers)


def _follow(command: Command, findings: Findings, layers: int) -> None:
    """Adds whatever this command starts in its turn."""
    if not layers:
        return
    if script := _script_of(command):
        _read(script, findings, command, layers - 1)
    elif words := _wrapped_by(command):
        inner = Command(command.folder, command.line)
        vars(inner).update(vars(command), words=words)
        command.redirections = []  # they serve the program that does the work
        findings.commands.append(inner)
        _follow(inner, findings, layers - 1)


def _script_of(command: Command) -> str:
    """Returns the text that this command has a shell read, if any."""
    arguments = command.words[1:]
    if command.program == "eval":
        return " ".join(arguments)
    if command.program not in _SHELLS:
        return ""
    for position, word in enumerate(arguments):
        if _is_short_option(word) and "c" in word:
            return next((later for later in arguments[position:] if not later.startswith("-")), "")
    return command.input if all(word.startswith("-") for word in arguments) else ""


def _wrapped_by(command: Command) -> list[str]:
    """Returns the words of the command that this one only starts, if it is of that kind."""
    words = command.words
    start = 0
    while start < len(words) and is_assignment(words[start]):
        start += 1
    if start:
        return words[start:]
    if command.program == "find":
        return next((words[words.index(flag) + 1 :] for flag in ("-exec", "-execdir") if flag in words), [])
    if command.program not in _WRAPPERS or words[:2] in (["command", "-v"], ["command", "-V"]):
        return []
    with_value = _WRAPPERS[command.program].split()
    start = 1
    while start < len(words) and words[start].startswith("-"):
        start += 2 if words[start] in with_value else 1
    if command.program == "timeout":
        start += 1  # its duration
    return words[start:]


def _without_message(words: list[str]) -> list[str]:
    """Returns the words without the message of a `git commit` or the like, which is text however short."""
    if _TAKE_A_MESSAGE.isdisjoint(words) or all(word.rpartition("/")[2] != "git" for word in words):
        return words
    kept = []
    is_message = False
    for word in words:
        if is_message:
            is_message = False
        elif word.startswith("--message="):
            kept.append("--message")
        elif word.startswith("-m") and word != "-m":
            kept.append("-m")
        else:
            kept.append(word)
            is_message = word == "--message" or (_is_short_option(word) and word.endswith("m"))
    return kept


def _is_short_option(word: str) -> bool:
    """Says whether the word is one or more options such as `-lc`."""
    return word.startswith("-") and word[1:].isalpha()
