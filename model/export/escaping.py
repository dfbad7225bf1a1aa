"""Record text as one line of Markdown that stays text.

It can't end our block, open a comment, a tag or a code fence, hide a link, or import a file.
Emphasis and spans of code stay as their author wrote them.
"""

import re

# Outside code, a backslash goes before each of these. Agents read the raw text, so nothing else gets one.
_ACTIVE = re.compile(
    r"""
      (?<! \\ ) \\++ (?= [<@] | $ )   # backslashes that would undo the escape or the span after them
    | < (?= [A-Za-z/?] | !(?!--) )    # a tag. `_without_comments` sees to comments
    | (?<= \] ) \(                    # a link or an image
    | (?<! [^\W_] ) @                 # an import, which an email address is not
    """,
    re.VERBOSE,
)
_BACKTICKS = re.compile(r"(`+)")
# Agents wrap an instruction file in a tag such as <system-reminder>, and read a span of code as raw text too.
_WRAPPER_TAG = re.compile(r"(?i)<(?=\s?/\s?(?:[a-z]+[-_]|system|instructions)|system)")
_ESCAPED = r"(?:\\\\)*+\\[<@]|(?:\\\\)++(?=[<@]|&#96;|$)|(?<=\])\\\("
_AFTER_A_BRACKET = r"(?i)<\\(?=!--|\s?/|system)"
_SPACE_BEFORE_AT = re.compile(r" (?=@)")


def as_prose(text: str) -> str:
    """Returns the text for a place in running Markdown."""
    text = _on_one_line(text)
    if not any(sign in text for sign in "\\<>]@`"):
        return text
    pieces = _BACKTICKS.split(text)  # text and runs of backticks, in turn
    closing = _closing_runs(pieces)
    written = [_escaped(pieces[0])]
    at = 1
    while at < len(pieces):
        if at in closing:
            written.append(as_code("".join(pieces[at + 1 : closing[at]])))
            at = closing[at]
        else:
            written.append(_as_entities(pieces[at]))
        written.append(_escaped(pieces[at + 1]))
        at += 2
    return "".join(written)


def as_code(text: str) -> str:
    """Returns the text between backticks, as several spans of code or as none where one is not safe."""
    text = _on_one_line(text)
    if "`" in text or not text:
        return _as_entities(f"`{_escaped(text)}`")
    # Claude imports a path after " @" even from a span of code, if that is in a list.
    spans = _SPACE_BEFORE_AT.split(_without_comments(_WRAPPER_TAG.sub(r"<\\", text)))
    return " ".join(f"`{span}`" for span in spans)


def unescaped(markdown: str) -> str:
    """Returns the text that `as_prose` or `as_code` was given, on one line."""
    pieces = re.split(r"(`[^`]*`)", markdown.replace("` `@", " @"))  # prose and code, in turn
    pieces[::2] = [re.sub(_ESCAPED, lambda match: match[0][1::2], prose) for prose in pieces[::2]]
    text = re.sub(_AFTER_A_BRACKET, "<", "".join(pieces)).replace("--\\>", "-->")
    return text.replace("&#96;", "`").replace("&lt;", "<")


def _on_one_line(text: str) -> str:
    """Returns the text with single spaces, and with an escape for half a surrogate pair."""
    return " ".join(text.split()).encode(errors="backslashreplace").decode()


def _closing_runs(pieces: list[str]) -> dict[int, int]:
    """Returns, for the index of a run of backticks, the index of the next run of the same length."""
    closing = {}
    latest: dict[str, int] = {}
    for at in range(1, len(pieces), 2):
        if pieces[at] in latest:
            closing[latest[pieces[at]]] = at
        latest[pieces[at]] = at
    return closing


def _as_entities(text: str) -> str:
    """Returns the text without backticks. Gemini would pair even an escaped one with the next in the file."""
    return text.replace("`", "&#96;")


def _escaped(text: str) -> str:
    return _without_comments(_ACTIVE.sub(_with_backslashes, text))


def _with_backslashes(match: re.Match[str]) -> str:
    return "".join("\\" + character for character in match[0])


def _without_comments(text: str) -> str:
    """Returns the text with a backslash inside each sign of a comment, so that no reader finds one."""
    return text.replace("<!--", "<\\!--").replace("-->", "--\\>")
