"""Whether one text may say the opposite of another, and in which words.

Two sentences with the same terms are held against each other in any texts. In texts that are similar as a
whole, so are clauses that share most of their terms. A reversal in other words is missed.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product, starmap

from proposals_tui.model.advice.wording import lexicon
from proposals_tui.model.advice.wording.clauses import Clause, Sentence, sentences_of
from proposals_tui.model.advice.wording.disagreement import (
    Conflict,
    Kind,
    Side,
    conflict_at,
    disagreement,
    swapped,
)
from proposals_tui.model.advice.wording.matching import SIMILAR, is_unspaced
from proposals_tui.model.advice.wording.words import NUMBER
from proposals_tui.model.records.line import Line

# These bound the work on a huge text. No insight that the host takes comes near them.
_MOST_CLAUSES = 60
_MOST_LOOKALIKES = 8
_MOST_PAIRS = 400
_SHARED_TERMS = 0.6
_SAME_FACT = 0.75
_NUMBERED_NAME = re.compile(r"(?i)(?![\da-f]+$|w\d+$)[a-z][a-z_-]+\d[\w-]*")  # not a hash or a wave
_NAMING_A_FAULT = ("anti-pattern", "recurring-issue")


def conflict_between(one: Line | str, other: Line | str, score: float = 0.0) -> Conflict | None:
    """`score` is how similar the two are as a whole."""
    mine, theirs = statements(one), statements(other)
    # What both say in the same words is no disagreement, even where each holds two sentences at odds.
    shared = {sentence.wording for sentence in mine} & {sentence.wording for sentence in theirs}
    mine, theirs = ([s for s in side if s.wording not in shared] for side in (mine, theirs))
    if (found := next(_in_same_sentences(mine, theirs), None)) or score < SIMILAR:
        return found
    if found := next(filter(None, starmap(_other_name, islice(product(mine, theirs), _MOST_PAIRS))), None):
        return found
    ours, others = _clauses(one), _clauses(other)
    return _first(_in_like_clauses(ours, others), _in_like_clauses(others, ours))


def statements(text: Line | str) -> list[Sentence]:
    """A record's sentences. Its subject is one, unless it is a short label or the name of a fault."""
    found = list(sentences_of(text if isinstance(text, str) else text.insight))
    if found[1:]:  # "It worked" is about whatever came before it
        found = [s for s in found if len(s.stems) > 1 or s.words[0].text not in lexicon.PRONOUNS]
    found += [half for sentence in found for half in sentence.halves]
    if isinstance(text, str):
        return found
    for title in sentences_of(text.subject):
        if any(word.value[-1:].isdigit() for word in title.words):
            is_label = len(title.stems) < 3
        else:
            is_label = len(title.stems) < 2 and not title.takes_a_side
        if not is_label and (text.type not in _NAMING_A_FAULT or title.takes_a_side):
            found.append(title)
    return found


def _first(forwards: Iterable[Conflict], backwards: Iterable[Conflict]) -> Conflict | None:
    return next(chain(forwards, map(Conflict.turned, backwards)), None)


def _in_same_sentences(mine: list[Sentence], theirs: list[Sentence]) -> Iterator[Conflict]:
    by_outline: dict[int, list[Sentence]] = {}
    for other in theirs:
        for outline in other.outlines:
            by_outline.setdefault(outline, []).append(other)
    for one in mine:
        alike = [
            s for outline in sorted(one.outlines) for s in by_outline.get(outline, [])[:_MOST_LOOKALIKES]
        ]
        for other in dict.fromkeys(alike):
            if found := _reversal(one, other) if one.stems == other.stems else _other_choice(one, other):
                yield found


def _reversal(one: Sentence, other: Sentence) -> Conflict | None:
    mine, theirs = one.clauses[:_MOST_CLAUSES], other.clauses[:_MOST_CLAUSES]
    if _restates_exception(one, other) or _restates_exception(other, one):
        return None  # "Only if X" says what "not unless X" does
    if swap := swapped(one, other):
        flipped = {word for word in one.words if word.reversed} != {w for w in other.words if w.reversed}
        if not flipped and _denials(one) == _denials(other):
            return conflict_at(Kind.OPPOSITE, one, swap[0], other, swap[1])
        if flipped:
            return None  # "A before B" is "B after A"
    return _first(_against(mine, theirs), _against(theirs, mine))


def _restates_exception(one: Sentence, other: Sentence) -> bool:
    only = any(word.text in lexicon.RESTRICTING for word in one.words) and not _denials(one)
    return only and (_denials(other) == 2 or any(clause.opener == "until" for clause in other.clauses))


def _denials(sentence: Sentence) -> int:
    return sum(clause.denies for clause in sentence.clauses)


def _against(mine: list[Clause], theirs: list[Clause]) -> Iterator[Conflict]:
    """Each clause of a sentence against its counterpart in a sentence with the same terms."""
    for clause in mine:
        ranks = [(_overlap(clause.meanings, c.meanings), _overlap(clause.stems, c.stems)) for c in theirs]
        best = max(ranks)
        counterparts = [other for other, rank in zip(theirs, ranks, strict=True) if rank == best]
        if len(counterparts) > 1 and len(mine) == len(theirs) and theirs[mine.index(clause)] in counterparts:
            counterparts = [theirs[mine.index(clause)]]
        found = [disagreement(clause, other) for other in counterparts]
        if best[1] and all(found) and found[0]:
            cut_otherwise = len(mine) != len(theirs) and any(_denies_too(c, clause) for c in theirs)
            if clause.denies == counterparts[0].denies or (clause.denies and not cut_otherwise):
                yield found[0]


def _denies_too(other: Clause, clause: Clause) -> bool:
    return other.denies and (other.meanings <= clause.meanings or clause.meanings <= other.meanings)


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)


def _other_choice(one: Sentence, other: Sentence) -> Conflict | None:
    mine, theirs = (
        [at for at in s.choices if s.words[at].stem not in rival.stems]
        for s, rival in ((one, other), (other, one))
    )
    if not (mine and theirs) or _denials(one) != _denials(other):
        return None
    if len(one.meanings - other.meanings) > 1:
        return None  # "Use Node 22" has no quarrel with "Use Python 3"
    shorter, longer = sorted((one.words[mine[0]].text, other.words[theirs[0]].text), key=len)
    if not longer.startswith(shorter):  # Postgres is PostgreSQL
        return conflict_at(Kind.VALUE, one, mine, other, theirs)
    return None


def _other_name(one: Sentence, other: Sentence) -> Conflict | None:
    """Word for word the same but for one name, such as a region, an encoding or a package."""
    mine, theirs = (sentence.text.rstrip(".!").split() for sentence in (one, other))
    if len(mine) != len(theirs) or len(mine) < 4 or any(clause.is_story for clause in one.clauses):
        return None
    differing = [pair for pair in zip(mine, theirs, strict=True) if pair[0].lower() != pair[1].lower()]
    if len(differing) != 1:
        return None
    names = [token.strip("`\"',;") for token in differing[0]]
    shorter, longer = sorted(map(str.lower, names), key=len)
    are_values = all(map(_NUMBERED_NAME.fullmatch, names))
    is_respelt = shorter.replace("-", "") == longer.replace("-", "")
    if is_respelt or not (are_values or longer.startswith(f"{shorter}-")):
        return None
    starts = (sentence.text.index(name) for sentence, name in zip((one, other), names, strict=True))
    sides = (
        Side(s.text, ((at, at + len(name)),)) for s, at, name in zip((one, other), starts, names, strict=True)
    )
    return Conflict(Kind.VALUE, *sides)


def _clauses(text: Line | str) -> list[Clause]:
    """A condition claims nothing. A subject is too terse to be read by its parts, and so is unspaced text."""
    sentences = sentences_of(text if isinstance(text, str) else text.insight)
    clauses = islice((clause for sentence in sentences for clause in sentence.clauses), _MOST_CLAUSES)
    return [
        clause
        for clause in clauses
        if clause.opener not in lexicon.ASIDES and not is_unspaced(clause.texts[0][0])
    ]


def _in_like_clauses(mine: Sequence[Clause], theirs: Sequence[Clause]) -> Iterator[Conflict]:
    """A clause counts if all that are like it disagree with it, and its own text does not echo them."""
    for one in mine:
        alike = [other for other in theirs if _is_like(one, other)]
        found = [disagreement(one, other) for other in alike]
        for other, conflict in zip(alike, found, strict=True) if all(found) else ():
            if conflict and _is_about_it(one, other, conflict) and not any(_echoes(c, other) for c in mine):
                yield conflict


def _is_like(one: Clause, other: Clause) -> bool:
    """A story tells what went wrong without denying it, so a command is only held against a command."""
    if one.commands != other.commands and not (other.denies and one.denies):
        return False
    shared = len(one.stems & other.stems - {NUMBER})
    if shared < 2:
        return one.commands and one.stems == other.stems
    fewest = min(len(one.stems - {NUMBER}), len(other.stems - {NUMBER}))
    return shared >= (0.5 if shared > 2 else _SHARED_TERMS) * fewest or _same_act(one, other)


def _same_act(one: Clause, other: Clause) -> bool:
    """Two commands with one verb and one object, as "pass the group" and "pass the customer group"."""
    mine, theirs = ([word.meaning for word in islice(clause.terms.values(), 3)] for clause in (one, other))
    if not (one.commands and other.commands and mine[1:] and theirs[1:] and mine[0] == theirs[0]):
        return False
    return mine[1] in theirs[1:] or theirs[1] in mine[1:]


def _is_about_it(one: Clause, other: Clause, conflict: Conflict) -> bool:
    if one.sentence.stems == other.sentence.stems or swapped(one.sentence, other.sentence):
        return False  # whole sentences tell more than their clauses
    if conflict.kind is Kind.VALUE and not one.commands:
        return _overlap(one.stems, other.stems) >= _SAME_FACT  # stories are full of numbers
    if conflict.kind is not Kind.NEGATION:
        return len(one.stems & other.stems) > 2 or _overlap(one.stems, other.stems) >= _SHARED_TERMS
    if not one.denies or any(word.reversed and word.stem not in one.stems for word in other.terms.values()):
        return False  # "disable" may say what "turn off" does
    if not one.commands and one.sentence.words[one.negations[0]].text in ("without", "ohne"):
        return False  # what fails without a thing speaks for it
    if any(clause.denies and clause.meanings <= one.meanings for clause in other.sentence.clauses):
        return False  # "Store integers, not floats" agrees with "Never store floats"
    denied = [word for at, word in one.terms.items() if at > one.negations[0]] or one.terms.values()
    found = [word.meaning in other.meanings for word in denied]
    return _same_act(one, other) or ((found[0] or one.commands) and sum(found) >= _SHARED_TERMS * len(found))


def _echoes(one: Clause, other: Clause) -> bool:
    return _overlap(one.meanings, other.meanings) > _SHARED_TERMS and not disagreement(one, other)
