"""Whether one text may say the opposite of another, and in which words.

Two sentences conflict if they are equal but for a negation, an opposite or a value. In texts that are very
alike as a whole, so do two clauses that share most of their terms. A reversal in other words is missed.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from proposals_tui.model.failures import contained
from proposals_tui.model.records.line import Line
from proposals_tui.model.wording import lexicon
from proposals_tui.model.wording.clauses import Clause, Sentence, sentences_of
from proposals_tui.model.wording.disagreement import (
    Conflict,
    Difference,
    conflict_at,
    disagreement,
    swapped,
)
from proposals_tui.model.wording.matching import is_unspaced
from proposals_tui.model.wording.words import NUMBER

# These bound the work on a huge text. No insight that the host takes comes near them.
_MOST_CLAUSES = 60
_MOST_LOOKALIKES = 8
_ALIKE_AS_A_WHOLE = 0.45
_SHARED_TERMS = 0.6
_SAME_FACT = {Difference.VALUE: 0.75, Difference.OPPOSITE: 0.3}  # stories are full of numbers
_NAMING_A_FAULT = ("anti-pattern", "recurring-issue")


def conflict_between(one: Line | str, other: Line | str, score: float = 0.0) -> Conflict | None:
    """Returns the first place where two records or texts seem to say the opposite, or None.

    `score` is how similar the two are as a whole. If it is high, single clauses are compared too.
    """
    mine, theirs = statements(one), statements(other)
    if not (mine and theirs):
        return None
    # What both say in the same words is no disagreement, even where each holds two sentences at odds.
    shared = {sentence.wording for sentence in mine} & {sentence.wording for sentence in theirs}
    mine = [sentence for sentence in mine if sentence.wording not in shared]
    theirs = [sentence for sentence in theirs if sentence.wording not in shared]
    found = next(_in_same_sentences(mine, theirs), None)
    if found or score < _ALIKE_AS_A_WHOLE:
        return found
    ours, others = _clauses(one), _clauses(other)
    return _first(_in_like_clauses(ours, others), _in_like_clauses(others, ours))


@lru_cache(maxsize=8_000)
def statements(text: Line | str) -> list[Sentence]:
    """Returns the sentences of a record or a passage, and their halves on either side of a colon."""
    if isinstance(text, str):
        return _in_text(text)
    return contained(text, lambda: _in_text(text.insight) + _in_subject(text), [])


def _in_text(text: str) -> list[Sentence]:
    """Returns the text's sentences that can be understood alone, and then their halves."""
    found = list(sentences_of(text))
    if len(found) > 1:  # "It worked" is about whatever came before it
        found = [s for s in found if len(s.stems) > 1 or s.words[0].text not in lexicon.PRONOUNS]
    return found + [half for sentence in found for half in sentence.halves]


def _in_subject(line: Line) -> list[Sentence]:
    """Returns the subject's sentences, unless they are only a short label or the name of a fault."""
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
    """Returns the first conflict of `forwards`, or else the first of `backwards` with its sides swapped."""
    return next(chain(forwards, map(Conflict.turned, backwards)), None)


def _in_same_sentences(mine: list[Sentence], theirs: list[Sentence]) -> Iterator[Conflict]:
    """Yields the conflicts between sentences that are equal but for a negation, an opposite or a value."""
    by_outline: dict[int, list[Sentence]] = {}
    for other in theirs:
        for outline in other.outlines:
            by_outline.setdefault(outline, []).append(other)
    for one in mine:
        alike = []
        for outline in sorted(one.outlines):
            alike += by_outline.get(outline, [])[:_MOST_LOOKALIKES]
        for other in dict.fromkeys(alike):
            found = _reversal(one, other) if one.stems == other.stems else _other_choice(one, other)
            if found:
                yield found


def _reversal(one: Sentence, other: Sentence) -> Conflict | None:
    """Returns the conflict between two sentences with the same stems, if one turns the other round."""
    mine, theirs = one.clauses[:_MOST_CLAUSES], other.clauses[:_MOST_CLAUSES]
    swap = swapped(one, other)
    if swap:
        flipped = {word for word in one.words if word.reversed} != {w for w in other.words if w.reversed}
        if not flipped and _denials(one) == _denials(other):
            return conflict_at(Difference.OPPOSITE, one, swap[0], other, swap[1])
        if flipped:
            return None  # "A before B" is "B after A"
    return _first(_against(mine, theirs), _against(theirs, mine))


def _denials(sentence: Sentence) -> int:
    """Returns how many of the sentence's clauses deny something."""
    return sum(clause.denies for clause in sentence.clauses)


def _against(mine: list[Clause], theirs: list[Clause]) -> Iterator[Conflict]:
    """Yields the conflict of each clause with its counterpart in a sentence that has the same terms."""
    for position, clause in enumerate(mine):
        ranks = [
            (_overlap(clause.meanings, other.meanings), _overlap(clause.stems, other.stems))
            for other in theirs
        ]
        best = max(ranks)
        counterparts = [other for other, rank in zip(theirs, ranks, strict=True) if rank == best]
        if len(mine) == len(theirs) and theirs[position] in counterparts:
            counterparts = [theirs[position]]
        found = [disagreement(clause, other) for other in counterparts]
        shares_stems = best[1] > 0
        if shares_stems and all(found) and found[0]:
            cut_otherwise = len(mine) != len(theirs) and any(_denies_too(other, clause) for other in theirs)
            if clause.denies == counterparts[0].denies or (clause.denies and not cut_otherwise):
                yield found[0]


def _denies_too(other: Clause, clause: Clause) -> bool:
    """Says whether `other` is a denial whose terms include those of `clause`, or are among them."""
    return other.denies and (other.meanings <= clause.meanings or clause.meanings <= other.meanings)


def _overlap(one: set[str], other: set[str]) -> float:
    """Returns the share of all their members that two sets have in common, from 0 to 1."""
    return len(one & other) / len(one | other)


def _other_choice(one: Sentence, other: Sentence) -> Conflict | None:
    """Returns the conflict between two sentences that differ only in what they choose, as in "use X"."""
    mine = [at for at in one.choices if one.words[at].stem not in other.stems]
    theirs = [at for at in other.choices if other.words[at].stem not in one.stems]
    if not (mine and theirs) or _denials(one) != _denials(other):
        return None
    if len(one.meanings - other.meanings) > 1:
        return None  # "Use Node 22" has no quarrel with "Use Python 3"
    shorter, longer = sorted((one.words[mine[0]].text, other.words[theirs[0]].text), key=len)
    if not longer.startswith(shorter):  # Postgres is PostgreSQL
        return conflict_at(Difference.VALUE, one, mine, other, theirs)
    return None


def _clauses(text: Line | str) -> list[Clause]:
    """Returns the clauses of an insight or a text that claim something, which a condition does not.

    A subject is too terse to be read by its parts, and so is text in a script without spaces.
    """
    sentences = sentences_of(text if isinstance(text, str) else text.insight)
    clauses = islice((clause for sentence in sentences for clause in sentence.clauses), _MOST_CLAUSES)
    return [
        clause
        for clause in clauses
        if clause.opener not in lexicon.ASIDES and not is_unspaced(clause.texts[0][0])
    ]


def _in_like_clauses(mine: Sequence[Clause], theirs: Sequence[Clause]) -> Iterator[Conflict]:
    """Yields the conflicts of each clause that disagrees with all the clauses that are like it."""
    for one in mine:
        alike = [other for other in theirs if _is_like(one, other)]
        found = [disagreement(one, other) for other in alike]
        if not all(found):
            continue
        for other, conflict in zip(alike, found, strict=True):
            if conflict and _is_about_it(one, other, conflict):
                yield conflict


def _is_like(one: Clause, other: Clause) -> bool:
    """Says whether two clauses share enough terms to be held against each other.

    A story tells what went wrong without denying it, so a command is only held against a command.
    """
    if one.commands != other.commands or one.sentence.stems == other.sentence.stems:
        return False  # equal sentences have been compared as a whole, which tells more
    mine, theirs = one.stems - {NUMBER}, other.stems - {NUMBER}
    enough = max(2 if one.commands else 3, min(len(mine), len(theirs)) / 2)
    return len(mine & theirs) >= enough or (one.commands and one.stems == other.stems)


def _is_about_it(one: Clause, other: Clause, conflict: Conflict) -> bool:
    """Says whether the conflict concerns the point of both clauses, and not a detail or their phrasing."""
    if conflict.kind is not Difference.NEGATION:
        return one.commands or _overlap(one.stems, other.stems) >= _SAME_FACT[conflict.kind]
    if not one.denies or any(word.reversed and word.stem not in one.stems for word in other.terms.values()):
        return False  # "disable" may say what "turn off" does
    if any(clause.denies and clause.meanings <= one.meanings for clause in other.sentence.clauses):
        return False  # "Store integers, not floats" agrees with "Never store floats"
    denied = [word for at, word in one.terms.items() if at > one.negations[0]] or one.terms.values()
    found = [word.meaning in other.meanings for word in denied]
    return found[0] and (one.commands or sum(found) >= _SHARED_TERMS * len(found))
