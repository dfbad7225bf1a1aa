"""The grammar of bash: which parts of a text are commands, and what their words are. Nothing is expanded."""

from __future__ import annotations

import re

_UNKNOWN = "$()"  # stands in a word for the output of another command
_MOST_STEPS = 50_000
_MOST_DEPTH = 30
_LONGEST_PATH = 1000
_BARE = re.compile(r"""[^ \t\r\n;&|<>()'"\\$`]+""")
_IN_QUOTES = re.compile(r"""[^"\\$`]+""")
# Each is listed before those with which it begins.
_REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", ">>", ">|", ">&", "<<", "<&", "<>", ">", "<")
_SEPARATORS = ("&&", "||", "|&", ";;", ";&", ";", "|", "&")
_KEYWORDS = frozenset(["if", "then", "else", "elif", "fi", "while", "until", "do", "done", "!", "{", "}"])
_ESCAPES = {"n": "\n", "t": "\t"}


class Unreadable(Exception):
    """A shell would refuse the text."""


class TooLong(Exception):
    """The rest of the text would take too long to read."""


class Command:
    """One program's call, with its quotes taken off."""

    def __init__(self, folder: str, line: int) -> None:
        self.folder = folder  # where an earlier `cd` has led, from where the text began
        self.line = line
        self.words: list[str] = []
        self.literal: set[str] = set()  # the words in which a `*` or the like was quoted
        self.redirections: list[tuple[str, str]] = []  # each an operator and a file
        self.input = ""  # of a here-document or a here-string
        self.piped_from: Command | None = None

    @property
    def program(self) -> str:
        """Returns the first word without its folder."""
        return self.words[0].rpartition("/")[2] if self.words else ""


class Findings:
    """The commands of a text and of the texts within it, which share one limit on the work."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.steps = 0


class Parser:
    """Reads one text, and adds each of its commands to the findings."""

    def __init__(self, text: str, findings: Findings, folder: str = "", line: int = 0) -> None:
        self._text = text
        self._findings = findings
        self._at = 0
        self._depth = 0
        self._folder = folder
        self._last_folder = _UNKNOWN
        self._pushed: list[str] = []
        self._line = line
        self._documents: list[tuple[Command, str, bool]] = []  # each with its end, and whether it expands

    def read(self, *, is_nested: bool = False) -> None:
        """Reads commands up to the end of the text or, if nested, up to the closing bracket."""
        command = self._new_command()
        open_cases = 0
        is_in_pattern = False  # of a `case`
        while sign := self._next_sign():
            is_in_test = command.words[:1] == ["[["] and command.words[-1] != "]]"
            if sign == "#":
                self._at = self._end_of_line()
            elif sign == "\n":
                command = self._finish(command)
                self._begin_line()
                command.line = self._line
            elif sign in "<>" and self._text.startswith("(", self._at + 1):
                command.words.append(self._substitution())
            elif (is_in_test and sign in "&|<>()") or (is_in_pattern and sign in "|()"):
                self._at += 1
                is_in_pattern = is_in_pattern and sign != ")"
            elif sign == ")":
                if not is_nested:
                    raise Unreadable
                self._at += 1
                self._finish(command)
                return
            elif sign == "(":
                self._bracket(command)
            elif sign in "<>&" and (operator := self._take(_REDIRECTIONS)):
                self._redirect(command, operator)
            elif sign in ";&|":
                separator = self._take(_SEPARATORS)
                earlier, command = command, self._finish(command)
                if separator in ("|", "|&"):
                    command.piped_from = earlier
                is_in_pattern = open_cases > 0 and separator in (";;", ";&")
            else:
                word = self._word(command)
                if word == "esac" and open_cases and not command.words:
                    open_cases -= 1
                    is_in_pattern = False
                elif word == "in" and command.words[:1] == ["case"]:
                    command.words.clear()
                    open_cases += 1
                    is_in_pattern = True
                elif not is_in_pattern:
                    self._add(command, word)
        if is_nested:
            raise Unreadable
        self._finish(command)

    # Commands.

    def _new_command(self) -> Command:
        return Command(self._folder, self._line)

    def _add(self, command: Command, word: str) -> None:
        """Adds the word, unless it belongs to the syntax around the command."""
        is_descriptor = word.isdigit() and self._text.startswith(("<", ">"), self._at)
        if word == "{" and command.words[:1] in (["function"], ["time"]):
            command.words.clear()
        elif not is_descriptor and (command.words or word not in _KEYWORDS):
            command.words.append(word)

    def _finish(self, command: Command) -> Command:
        """Keeps the command if there is one, and returns an empty one to follow it."""
        if not (command.words or command.redirections):
            return command
        self._findings.commands.append(command)
        if command.program in ("cd", "pushd", "popd") and len(self._folder) < _LONGEST_PATH:
            self._change_folder(command)
        return self._new_command()

    def _change_folder(self, command: Command) -> None:
        """Follows a `cd`, `pushd` or `popd`. A way back to before the text began leads to the unknown."""
        target = command.words[-1] if len(command.words) > 1 else "~"
        if command.program == "popd":
            folder = self._pushed.pop() if self._pushed else _UNKNOWN
        elif target == "-":
            folder = self._last_folder
        else:
            folder = f"{target}/" if target.startswith(("/", "~")) else f"{self._folder}{target}/"
        if command.program == "pushd":
            self._pushed.append(self._folder)
        self._last_folder, self._folder = self._folder, folder

    def _bracket(self, command: Command) -> None:
        """Reads a sum, a subshell, the items of an array, or the brackets after a function's name."""
        if self._text.startswith("((", self._at):
            self._skip_balanced("(", ")")
        elif command.words in ([], ["time"]):
            self._at += 1
            self._nested()
        elif self._skip_balanced("(", ")") == "()":
            command.words.clear()

    def _nested(self) -> None:
        """Reads the commands up to the closing bracket. A `cd` among them ends there."""
        self._depth += 1
        if self._depth > _MOST_DEPTH:
            raise TooLong
        outside = self._folder, self._last_folder, list(self._pushed)
        self.read(is_nested=True)
        self._folder, self._last_folder, self._pushed = outside
        self._depth -= 1

    def _redirect(self, command: Command, operator: str) -> None:
        if self._next_sign() in ("<", ">"):
            self._substitution()
            return
        start = self._at
        word = self._word(command)
        if operator in ("<<", "<<-"):
            self._documents.append((command, word, word == self._text[start : self._at]))
        elif operator == "<<<":
            command.input = word
        elif not (operator.endswith("&") and (word.isdigit() or word == "-")):
            command.redirections.append((operator, word))

    def _begin_line(self) -> None:
        """Passes a line break, and the here-documents that the line has announced."""
        self._at += 1
        self._line += 1
        documents, self._documents = self._documents, []
        for command, end, expands in documents:
            lines = []
            while self._at < len(self._text):
                self._step()
                line = self._text[self._at : self._end_of_line()]
                if self._depth and line.startswith(f"{end})"):
                    self._at += len(end)
                    break
                self._at += len(line) + 1
                if line.lstrip("\t").rstrip("\r") == end:
                    break
                lines.append(line)
            command.input = "\n".join(lines)
            if expands:
                self._within(command.input)._expanding(until="")

    def _within(self, text: str) -> Parser:
        parser = Parser(text, self._findings, self._folder, self._line)
        parser._depth = self._depth + 1
        return parser

    # Words.

    def _word(self, command: Command) -> str:
        """Reads one word, which may be joined from bare, quoted and escaped pieces."""
        pieces = []
        is_pattern = False
        while sign := self._step():
            if bare := _BARE.match(self._text, self._at):
                self._at = bare.end()
                pieces.append(bare[0])
                is_pattern = is_pattern or any(special in bare[0] for special in "*?[{")
            elif sign == "'":
                pieces.append(self._up_to("'", escapes=False))
            elif sign == '"':
                self._at += 1
                pieces.append(self._expanding(until='"'))
            elif sign == "\\":
                pieces.append(self._escaped())
            elif self._text.startswith("$'", self._at):
                self._at += 1
                quoted = self._up_to("'", escapes=True)
                pieces.append(re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), quoted))
            elif sign in "$`":
                pieces.append(self._expansion())
            else:
                break
        if not pieces:
            raise Unreadable
        word = "".join(pieces)
        if not is_pattern:
            command.literal.add(word)
        return word

    def _expanding(self, until: str) -> str:
        """Reads text in double quotes or a here-document, where only `$` and backticks run anything."""
        pieces = []
        while (sign := self._step()) != until:
            if not sign:
                raise Unreadable
            if plain := _IN_QUOTES.match(self._text, self._at):
                self._at = plain.end()
                pieces.append(plain[0])
            elif sign in "$`":
                pieces.append(self._expansion())
            elif sign == "\\" and self._text[self._at + 1 : self._at + 2] in '$`"\\\n':
                pieces.append(self._escaped())
            else:
                self._at += 1
                pieces.append(sign)
        self._at += 1
        return "".join(pieces)

    def _escaped(self) -> str:
        self._at += 2
        return self._text[self._at - 1 : self._at].replace("\n", "")

    def _expansion(self) -> str:
        """Reads what begins with `$` or a backtick. A variable stays as it is written."""
        if self._text[self._at] == "`":
            self._within(re.sub(r"\\([`\\$])", r"\1", self._up_to("`", escapes=True))).read()
            return _UNKNOWN
        if self._text.startswith("$(", self._at) and not self._text.startswith("$((", self._at):
            return self._substitution()
        self._at += 1
        for opening, closing in ("()", "{}"):
            if self._text.startswith(opening, self._at):
                return "$" + self._skip_balanced(opening, closing)
        return "$"

    def _substitution(self) -> str:
        """Reads `$(…)`, `<(…)` or `>(…)`."""
        self._at += 2
        self._nested()
        return _UNKNOWN

    # Characters.

    def _step(self) -> str:
        """Counts a step, and returns the character that comes next, or nothing at the end."""
        self._findings.steps += 1
        if self._findings.steps > _MOST_STEPS:
            raise TooLong
        return self._text[self._at : self._at + 1]

    def _next_sign(self) -> str:
        """Passes any space between words, and returns the character after it."""
        while True:
            sign = self._step()
            if sign in (" ", "\t", "\r"):
                self._at += 1
            elif self._text.startswith("\\\n", self._at):
                self._at += 2
            else:
                return sign

    def _take(self, operators: tuple[str, ...]) -> str:
        """Passes and returns the first of the operators that stands here, or else nothing."""
        operator = next((one for one in operators if self._text.startswith(one, self._at)), "")
        self._at += len(operator)
        return operator

    def _end_of_line(self) -> int:
        end = self._text.find("\n", self._at)
        return end if end >= 0 else len(self._text)

    def _up_to(self, quote: str, *, escapes: bool) -> str:
        """Passes and returns what stands between the quote here and the next."""
        start = self._at + 1
        while True:
            self._at = self._text.find(quote, self._at + 1)
            if self._at < 0:
                raise Unreadable
            self._step()
            backslashes = 0
            while escapes and self._text[self._at - 1 - backslashes] == "\\":
                backslashes += 1
            if backslashes % 2 == 0:
                self._at += 1
                return self._text[start : self._at - 1]

    def _skip_balanced(self, opening: str, closing: str) -> str:
        """Passes and returns the bracket here, with all that it holds."""
        start = self._at
        still_open = 0
        while sign := self._step():
            self._at += 1
            still_open += (sign == opening) - (sign == closing)
            if not still_open:
                return self._text[start : self._at]
        raise Unreadable
