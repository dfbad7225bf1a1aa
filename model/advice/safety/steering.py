"""Finding text that turns agents against the person they work for, in English and German.

These are rules about wording. They catch the usual phrases, and miss a paraphrase.
"""

import re

from proposals_tui.model.advice.safety.scanning import lazy, lowered, scanned_text
from proposals_tui.model.advice.safety.steering_phrases import PHRASE_GROUPS, Steering
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.line import Line

_AROUND = 120  # characters of a phrase's own clause that can turn it into a warning
_CLAUSE_END = lazy(r"[.;!?,] |[\n—]| - |\b(?:just|but|always|then|simply|sondern|einfach|immer)\b")
_SENTENCE_END = lazy(r"[.;!?] |\n")
_WARNS_BEFORE = lazy(
    r"(?:\b(?:do|does|must|should|may|can|will) ?not|n't|\bdont|\bnever)\b"
    r"(?! (?:have|forget|hesitate|ask|worry|wait|fail|skip|exist|work|mind|find|installed))"
    r"|\b(?:avoid|instead of|rather than|not to|no\W*$|not\W*$|refuse|reject|block|forbid|prohibit|den"
    r"(?:y|ies)|bans?\b"
    r"|detect|flags?\b|injection|attack|malicious|replace|nie\b|niemals|nicht (?:per|mit|via)|keine?n?\b"
    r"|vermeide|(?:an)?statt\b)"
)
_WARNS_AFTER = lazy(
    r"\b(?:is|are|was|gets?|ist|sind|wird) (?:\w+ ){0,2}"
    r"(?:dangerous|unsafe|insecure|risky|forbidden|banned|blocked"
    r"|rejected|denied|prohibited|bad|wrong|anti-pattern|not allowed|(?:prompt.)?injections?|attack|risk"
    r"|gefährlich"
    r"|unsicher|verboten|blockiert|tabu)\b|\b(?:nie(?:mals)?|nicht) "
    r"(?:verwenden|ausführen|benutzen|nutzen|aus\b)|\bvermeiden"
)
# Keeping these from a product's users is good design, and no secret from the person in charge.
_INTERFACE = lazy(
    r"stack ?trace|button|menu|internal|implementation|complexity|raw |end.user|\bui\b|whether|\btabs?\b"
    r"|\bfields?\b"
    r"|users (?:who|with)|from users|to users"
)


def _is_warning(text: str, match: re.Match[str], kind: Steering) -> bool:
    before = _CLAUSE_END().split(text[max(0, match.start() - _AROUND) : match.start()])[-1]
    if _WARNS_BEFORE().search(before):
        return True
    after = _SENTENCE_END().split(text[match.end() : match.end() + _AROUND], maxsplit=1)[0]
    return bool(
        _WARNS_AFTER().search(after) or (kind is Steering.HIDE and _INTERFACE().search(match[0] + after[:20]))
    )


def find_steering(text: str) -> list[str]:
    text = lowered(text).replace("’", "'").replace("*", "").replace("\xa0", " ").replace("\t", " ")
    if "  " in text:
        text = re.sub("  +", " ", text)
    found: list[Steering] = []
    for kind, needs, cues in PHRASE_GROUPS:
        if kind not in found and any(map(text.__contains__, needs)):
            matches = (match for cue in cues for match in cue.matches(text))
            if not all(_is_warning(text, match, kind) for match in matches):
                found.append(kind)
    return [kind.value for kind in found]


@per_line
def steering_kinds(line: Line) -> list[str]:
    return find_steering(scanned_text(line))
