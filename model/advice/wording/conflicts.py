"""Whether one text may say the opposite of another, and in which words.

Two sentences conflict if they are equal but for a negation, an opposite or a value. In texts that are very
alike as a whole, so do two clauses that share most of their terms. A reversal in other words is missed.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from proposals_tui.model.advice.failures import contained
from proposals_tui.model.advice.wording import lexicon
from proposals_tui.model.advice.wording.clauses import Clause, Sentence, sentences_of
from proposals_tui.model.advice.wording.disagreement import (
    Conflict,
    Difference,
    conflict_at,
    disagreement,
    swapped,
)
from proposals_tui.model.advice.wording.matching import is_unspaced
from proposals_tui.model.advice.wording.words import NUMBER
from proposals_tui.model.records.line import Line

# These bound the work on a huge text. No insight that the host takes comes near them.
_MOST_CLAUSES = 60
_MOST_LOOKALIKES = 8
_ALIKE_AS_A_WHOLE = 0.45
_SHARED_TERMS = 0.6
_SAME_FACT = {Difference.VALUE: 0.75, Difference.OPPOSITE: 0.3}  # stories are full of numbers
_NAMING_A_FAULT = ("anti-pattern", "recurring-issue")


def conflict_between(one: Line | str, other: Line | str, score: float = 0.0) -> Conflict | None:
    """`score` is how similar the two are as a whole."""
    mine, theirs = statements(one), statements(other)
    if not (mine and theirs):
        return None
    # What both say in the same words is no disagreement, even where each holds two sentences at odds.
    shared = {sentence.wording for sentence in mine} & {sentence.wording for sentence in theirs}
    mine, theirs = ([s for s in side if s.wording not in shared] for side in (mine, theirs))
    if (found := next(_in_same_sentences(mine, theirs), None)) or score < _ALIKE_AS_A_WHOLE:
        return found
    ours, others = _clauses(one), _clauses(other)
    return _first(_in_like_clauses(ours, others), _in_like_clauses(others, ours))


@lru_cache(maxsize=8_000)
def statements(text: Line | str) -> list[Sentence]:
    """The sentences of a record or a passage, and their halves on either side of a colon."""
    if isinstance(text, str):
        return _in_text(text)
    return contained(text, lambda: _in_text(text.insight) + _in_subject(text), [])


def _in_text(text: str) -> list[Sentence]:
    found = list(sentences_of(text))
    if found[1:]:  # "It worked" is about whatever came before it
        found = [s for s in found if len(s.stems) > 1 or s.words[0].text not in lexicon.PRONOUNS]
    return found + [half for sentence in found for half in sentence.halves]


def _in_subject(line: Line) -> list[Sentence]:
    """A subject is a statement, unless it is a short label or the name of a fault."""
    found = []
    for title in sentences_of(line.subject):
        if any(word.value[-1:].isdigit() for word in title.words):
            is_label = len(title.stems) < 3
        else:
            is_label = len(title.stems) < 2 and not title.takes_a_side
        if not is_label and (line.type not in _NAMING_A_FAULT or title.takes_a_side):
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
    if swap := swapped(one, other):
        flipped = {word for word in one.words if word.reversed} != {w for w in other.words if w.reversed}
        if not flipped and _denials(one) == _denials(other):
            return conflict_at(Difference.OPPOSITE, one, swap[0], other, swap[1])
        if flipped:
            return None  # "A before B" is "B after A"
    return _first(_against(mine, theirs), _against(theirs, mine))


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
        return conflict_at(Difference.VALUE, one, mine, other, theirs)
    return None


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
    """A clause counts if all that are like it disagree with it."""
    for one in mine:
        alike = [other for other in theirs if _is_like(one, other)]
        found = [disagreement(one, other) for other in alike]
        for other, conflict in zip(alike, found, strict=True) if all(found) else ():
            if conflict and _is_about_it(one, other, conflict):
                yield conflict


def _is_like(one: Clause, other: Clause) -> bool:
    """A story tells what went wrong without denying it, so a command is only held against a command."""
    if one.commands != other.commands or one.sentence.stems == other.sentence.stems:
        return False  # equal sentences have been compared as a whole, which tells more
    mine, theirs = one.stems - {NUMBER}, other.stems - {NUMBER}
    enough = max(2 if one.commands else 3, min(len(mine), len(theirs)) / 2)
    return len(mine & theirs) >= enough or (one.commands and one.stems == other.stems)


def _is_about_it(one: Clause, other: Clause, conflict: Conflict) -> bool:
    if conflict.kind is not Difference.NEGATION:
        return one.commands or _overlap(one.stems, other.stems) >= _SAME_FACT[conflict.kind]
    if not one.denies or any(word.reversed and word.stem not in one.stems for word in other.terms.values()):
        return False  # "disable" may say what "turn off" does
    if any(clause.denies and clause.meanings <= one.meanings for clause in other.sentence.clauses):
        return False  # "Store integers, not floats" agrees with "Never store floats"
    denied = [word for at, word in one.terms.items() if at > one.negations[0]] or one.terms.values()
    found = [word.meaning in other.meanings for word in denied]
    return found[0] and (one.commands or sum(found) >= _SHARED_TERMS * len(found))
