"""Finding the advice of a lesson that tells its story first, and putting it first without harm."""

import re

from proposals_tui.model.records.sentences import STOPS, lead_with, sentence_spans, sentences
from proposals_tui.model.safety.scanning import lazy
from proposals_tui.model.wording import lexicon

_MORE_VERBS = lexicon.words(
    "always never avoid stub look confirm verify ensure treat go ask test update bump quote escape guard "
    "validate assert stash rebase rename replace close reset clear restart await raise throw catch define "
    "register include exclude skip compare convert regenerate rebuild rerun resolve require send seed handle "
    "edit grep expect strip try immer nie niemals"
)
_VERBS = "|".join(lexicon.COMMANDS - {"do"} | _MORE_VERBS)
# Any other word that opens a sentence and has an object right after it, as in "Debounce the handler".
_WITH_OBJECT = (
    r"^(?!(?:if|when|while|once|after|before|in|on|at|for|with|without|since|because|but|and|so|then|now|only"
    r"|both|all|during|until|unless|although|though|from|to|by|as|later|also|even|half"
    r"|\w+(?:ed|ing|ly|[^s]s)) )"
    r"[a-z-]+ (?:the|an?|every|each|all|both|any|your|`)"
)
# A verb gives an order where it opens the sentence, or a clause after a colon, a condition or "so".
_ORDER = lazy(
    r"(?i)(?:^|[:;—] |\bso |^(?:if|when|before|after|for|to|in|on)\b[^.]*, )\W{0,2}(?:first |just |instead )?"
    rf"(?:do not|{_VERBS}) (?!(?:is|are|was|were|has|have|had|of|uses|\w+ed)\b)|{_WITH_OBJECT}(?:\b|(?<=`))"
    r"|(?:^|; |, so )(?:\S+ ){0,12}?(?:must|should|needs? to|ha(?:s|ve) to|muss|müssen|sollten?)\b(?! have)"
)
_STORY = lazy(
    r"\bI\b|\b(?:[Ww]e|[Mm]y|was|were|had|did|broke|took|went|saw|ran|kept|got|spent|found|made|hung|lost"
    r"|[Ii]ch|[Ww]ir|war(?:en)?|wurden?)\b"
    r"|^(?!When |If |.*\b(?:is|are|uses?|does)\b)(?:\S+ ){1,6}?(?!un)[a-z]{3,}ed\b(?! by)"
)
# Within a sentence, "this route" is the one that the lesson is tied to.
_POINTS_BACK = lazy(
    r"(?i)(?<![\w`./-])(?:it|its|they|them|their|such|there(?! (?:is|are)\b)|instead(?! of)"
    r"|(?:this|these|those)$|^(?:this|these|those|that|then)|otherwise|dies\w*|dort|dabei|dafür|stattdessen)(?![\w`/-]|\.\w)"
)
_CONDITION = lazy(
    r"(?i)\b(?:if|when|whenever|unless|while|only (?:if|when|on|in|for))\b|^(?:in|on|for|with)\b"
)
_LONGEST_WITH_ONE_POINT = 600  # characters; a longer text may hold several lessons


def advice_sentence(insight: str, cut: int) -> int | None:
    """Returns the number, from 1, of the sentence with the advice, if that comes too late.

    That is when the lesson opens with a story, and its advice runs past the index `cut`. In a long text, only
    the last sentence can be the point of the story.
    """
    spans = list(sentence_spans(insight))
    texts = [insight[start:end].strip()[:1000] for start, end in spans]
    if not texts or not _STORY().search(texts[0]):
        return None
    for number, text in enumerate(texts, 1):
        if _ORDER().search(text) and not re.search(r"\bI\b", text):
            is_late = number > 1 and spans[number - 1][0] + len(text) > cut
            is_the_point = number == len(texts) or len(insight) <= _LONGEST_WITH_ONE_POINT
            return number if is_late and is_the_point else None
    return None


def advice_first(insight: str, number: int, cut: int) -> str | None:
    """Returns the lesson with the advice of this sentence first, or None if it could not be understood there.

    Advice that says "it" or "there" comes after the statement that it refers to.
    """
    texts = sentences(insight)
    earlier, sentence, later = texts[: number - 1], texts[number - 1], texts[number:]
    reason, order = _reason_and_order(sentence)
    stands_alone = not _points_back(reason or sentence)
    if reason and not _points_back(order) and (len(sentence) > cut or not stands_alone):
        return " ".join([_as_sentence(order), *earlier, _ended(reason), *later])
    if stands_alone:
        return lead_with(insight, number)
    statement = re.split(r": |; |, so ", earlier[-1])[0]
    if number == 2 or _points_back(statement) or statement.count("`") % 2 or len(statement.split()) < 3:
        return None
    if len(statement) * 2 > len(earlier[-1]):  # too much to say twice
        statement = earlier.pop()
    return " ".join([_ended(statement), _ended(sentence), *earlier, *later])


def _reason_and_order(sentence: str) -> tuple[str, str]:
    """Returns the two parts of "This worked, so do that". An order is never parted from a condition."""
    reason, *rest = re.split(r"; |, so ", sentence, maxsplit=1)
    is_whole = not reason.count("`") % 2 and reason.count("(") == reason.count(")")
    if rest and is_whole and not _ORDER().search(reason) and not _CONDITION().search(reason):
        return reason, rest[0]
    return "", sentence


def _points_back(text: str) -> bool:
    """Tells whether the text needs an earlier one. After its first clause, it may refer to itself."""
    return bool(_POINTS_BACK().search(re.split(r"[,;:] |\.$", text)[0]))


def _ended(text: str) -> str:
    return text if text.rstrip("\"')”").endswith(tuple(STOPS)) else f"{text}."


def _as_sentence(part: str) -> str:
    """Returns the part with a full stop, and with a capital unless it opens with a name of code."""
    is_word = re.match("[a-z]+ ", part)
    return _ended(part[0].upper() + part[1:] if is_word else part)
