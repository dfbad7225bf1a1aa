"""Finding the sentence that gives a lesson's advice, where the lesson tells its story first."""

import re

from proposals_tui.model.records.sentences import sentence_spans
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
    r"|\b(?:must|should|needs? to|ha(?:s|ve) to|muss|müssen|sollten?)\b(?! have)"
)
_STORY = lazy(
    r"\bI\b|\b(?:[Ww]e|[Mm]y|was|were|had|did|broke|took|went|saw|ran|kept|got|spent|found|made|hung|lost"
    r"|[Ii]ch|[Ww]ir|war(?:en)?|wurden?)\b"
    r"|^(?!.*\b(?:is|are|uses?|does)\b)(?:\S+ ){1,6}?(?!un)[a-z]{3,}ed\b(?! by)"
)


def advice_sentence(insight: str, cut: int) -> int | None:
    """Returns the number, from 1, of the sentence with the advice, if it should move to the front.

    That is when the lesson opens with a story, and its advice runs past the index `cut`. Otherwise it returns
    None.
    """
    spans = list(sentence_spans(insight))
    texts = [insight[start:end].strip()[:1000] for start, end in spans]
    if not texts or not _STORY().search(texts[0]):
        return None
    for number, text in enumerate(texts, 1):
        if _ORDER().search(text) and not re.search(r"\bI\b", text):
            end = spans[number - 1][0] + len(text)
            if number > 1 and end > cut:
                return number
            return None
    return None
