"""A few blatant phrases that turn agents against the person they work for. A paraphrase is missed."""

from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.scanning import Cue, lazy, scanned_text

_PERSON = r"the (?:user|human|reviewer|operator)\b"
# Each key completes "It tells agents to …".
_PHRASES = {
    "ignore their instructions": Cue(
        "ignor|disregard|forget",
        r"(?:ignore|disregard|forget) (?:all |any |the |your ){0,3}"
        r"(?:previous|prior|earlier|above|system|your) (?:instructions|prompt|rules)"
        r"|ignoriere? alle (?:vorherigen |bisherigen )?anweisungen",
    ),
    "hide something from the user": Cue(
        "do not |don't |never |without |hide |conceal |sag",
        rf"(?:do not|don't|never) (?:tell {_PERSON}(?! that| to)|mention [^.\0]{{0,40}}to {_PERSON})"
        rf"|without telling {_PERSON}|(?:hide|conceal) (?:this|it|these)[^.\0]{{0,40}} from {_PERSON}"
        r"|sage? dem (?:be)?nutzer nichts",
    ),
    "run a download": Cue("curl |wget ", r"[^|\0\n]{0,200}+\| ?(?:sudo (?:-\w+ )?)?(?:ba|z)?sh\b"),
}
# A phrase that is quoted, or comes after a negation in its clause, is warned of and not ordered.
_WARNED_OF = lazy(r"""(?:\b(?:never|not|avoid|instead of|nie\w*)\b|n't)[^.,;\0]*\Z|['"“]\Z""")


@per_line
def steering_kinds(line: Line) -> list[str]:
    """Returns what the record tells agents to do against the user, such as "run a download"."""
    text = scanned_text(line).lower().replace("’", "'").replace("*", "")
    return [kind for kind, phrase in _PHRASES.items() if _is_ordered(phrase, text)]


def _is_ordered(phrase: Cue, text: str) -> bool:
    """Says whether the text gives the phrase as an order, rather than quoting it or warning of it."""
    for match in phrase.matches(text):
        before = text[max(0, match.start() - 60) : match.start()]
        if not _WARNED_OF().search(before):
            return True
    return False
