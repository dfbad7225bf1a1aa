"""Text as sentences and clauses: what each is about, and whether it affirms or denies that."""

import re
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from proposals_tui.model.records.cached import once
from proposals_tui.model.records.sentences import sentences
from proposals_tui.model.wording import lexicon
from proposals_tui.model.wording.words import NUMBER, Part, Word, quantity, token_pattern, word_of

Span = tuple[int, int]

_HALVING = re.compile(r"[:;]\*{0,2}\s")
_NAME = re.compile(r".+[A-Z_\d].*")
_MOST_CHOICES = 6
_SPELT_UNITS = frozenset(
    ("minute", "hour", "week", "month", "year", "sekunde", "stunde", "woche", "monat", "jahr")
)
_TEXT, _STEM = attrgetter("text"), attrgetter("stem")
_EMPTY = Word("", Part.BREAK)
# "Not only", "don't forget" and the like deny nothing.
_UNDOING = frozenset(("only", "just", "nur", "forget", "vergessen", "matter"))
_DOUBLING = frozenset(("without", "ohne", "off", "avoid", "vermeiden"))


class Clause:
    """A part of a sentence between commas or conjunctions. It knows its words by their position there."""

    def __init__(self, sentence: "Sentence", start: int, end: int) -> None:
        self.sentence, self.start, self.end = sentence, start, end
        words = sentence.words
        self.opener = words[start].text if words[start].part is Part.BREAK else ""
        self.terms = {at: words[at] for at in range(start, end) if words[at].part is Part.TERM}
        self.negations = [at for at in range(start, end) if words[at].part is Part.NEGATION]
        self.is_contrast = self.opener in lexicon.CONTRASTS or (words[start].text == "not" and start > 0)
        if self.opener in lexicon.CONTRASTS or self.opener == "unless":
            self.negations.insert(0, start)
        doubled = len(self.negations) == 2 and words[self.negations[1]].text in _DOUBLING
        self.denies = bool(self.negations) and not doubled
        self.stems = {word.stem for word in self.terms.values()}
        self.meanings = {word.meaning for word in self.terms.values()}
        self.texts = [word.text for word in words[start:end] if word.part is not Part.BREAK]
        present = not {"is", "are", "ist", "sind", "wird", "werden"}.isdisjoint(self.texts)
        self.is_story = not present and not lexicon.REPORTING.isdisjoint(self.texts)
        self.commands = bool(self.texts) and (
            self.texts[0] in lexicon.COMMANDS
            or not lexicon.MODALS.isdisjoint(self.texts)
            or {"only", "may"} <= set(self.texts)
        )


class Sentence:
    """One sentence as a list of words, with its numbers, units and idioms already read."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = words = list(map(word_of, token_pattern().findall(text)))
        self._texts = dict.fromkeys(map(_TEXT, words)).keys()  # a quarter of the size of a set
        if not self._texts.isdisjoint(_SPELT_UNITS):
            for at, (word, following) in enumerate(pairwise(words)):
                if word.text in lexicon.ARTICLES and following.text in _SPELT_UNITS:  # "an hour"
                    words[at] = Word(word.text, Part.TERM, NUMBER, "1")
        if NUMBER in map(_STEM, words):
            for at in [at for at, word in enumerate(words) if word.stem == NUMBER]:
                self._read_number(at)
        if not self._texts.isdisjoint(_IDIOM_WORDS):
            self._read_idioms()
        if not any(map(_STEM, words)) and words[1:] and words[-1].text in lexicon.PRONOUNS:  # "Never do it"
            words[-1] = Word(words[-1].text, Part.TERM, words[-1].text)
        self.stems: frozenset[str] = frozenset(filter(None, map(_STEM, words)))

    @once
    def wording(self) -> int:
        """Returns a hash that is equal for sentences with the same words in the same order."""
        return hash(tuple(map(_TEXT, self.words)))

    @once
    def halves(self) -> list["Sentence"]:
        """Returns the parts on either side of a colon or semicolon that are long enough to stand alone."""
        if ":" not in self.text and ";" not in self.text:
            return []
        pieces = _HALVING.split(self.text)
        if len(pieces) == 1:
            return []
        halves = map(Sentence, pieces)
        return [
            half for half in halves if len(half.stems) > 2 or (len(half.stems) == 2 and half.takes_a_side)
        ]

    @property
    def meanings(self) -> set[str]:
        """Returns the meanings of the sentence's terms: its words other than filler and negations."""
        return {word.meaning for word in self.words if word.stem}

    @property
    def takes_a_side(self) -> bool:
        """Says whether the sentence commands or denies something."""
        return any(clause.commands or clause.denies for clause in self.clauses)

    def word(self, at: int) -> Word:
        """Returns the word at this position, or an empty word beyond either end."""
        return self.words[at] if 0 <= at < len(self.words) else _EMPTY

    def _become(self, at: int, part: Part) -> None:
        """Gives the word at this position another part in the sentence, and drops its stem and value."""
        self.words[at] = Word(self.words[at].text, part)

    def _read_number(self, at: int) -> None:
        """Joins the number at this position with its unit, or makes it filler if it is a date or a label."""
        before, word, after = self.word(at - 1).text, self.words[at], self.word(at + 1).text
        is_year = before in ("in", "since", "seit") and len(word.text) == 4 and word.text.startswith("20")
        lead = self.word(at - 2).text
        names_one = (
            before in lexicon.NUMBERED and lead not in lexicon.EACH and lead not in ("port", "version")
        )
        if before in ("waves", "issues", "lines") and self.word(at + 1).stem:  # "issues 49 queries"
            names_one = False
        if word.text == "one" and self.word(at - 1).stem and not self.word(at + 1).stem:
            self._become(at, Part.FILLER)  # "a new one"
        elif after in lexicon.UNITS:
            self.words[at] = word._replace(value=quantity(word.value, after))
            self._become(at + 1, Part.FILLER)
        elif names_one or is_year or {before, after} & lexicon.MONTHS:
            self._become(at, Part.FILLER)

    def _read_idioms(self) -> None:
        """Corrects the parts of words in set phrases: the "not" of "not only", for one, denies nothing."""
        for at, word in enumerate(self.words):
            before, after = self.word(at - 1), self.word(at + 1)
            undone = after.text in _UNDOING and not (after.text == "just" and at < 2)
            is_empty_negation = word.part is Part.NEGATION and (undone or before.text == "one")
            if is_empty_negation or (word.text in ("forget", "vergessen", "longer") and before.text in _NOT):
                self._become(at, Part.FILLER)
            elif word.part is Part.FILLER and word.text[:1].isdigit() and "version" in self._texts:
                self.words[at] = Word(word.text, Part.TERM, NUMBER, word.text)  # a version may be a date
            elif word.text == ")" and "(" not in self._texts:
                self._become(at, Part.FILLER)  # the end of a call, and not of an aside
            elif word.text == "aus" and after.part is Part.BREAK:
                self._become(at, Part.NEGATION)
            elif word.text == "over" and "prefer" in self._texts:
                self.words[at] = word_of("rather")
            elif word.text in ("instead", "rather") and after.text not in ("of", "than"):
                self._become(at, Part.FILLER)

    @once
    def clauses(self) -> list[Clause]:
        """Returns the sentence's clauses that have at least one term."""
        starts = [at for at in range(len(self.words)) if at == 0 or self._opens_clause(at)]
        clauses = [Clause(self, start, end) for start, end in pairwise([*starts, len(self.words)])]
        for earlier, clause in pairwise(clauses):
            if earlier.commands and (clause.is_contrast or not earlier.terms):
                clause.commands = True
        return [clause for clause in clauses if clause.terms]

    def _opens_clause(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1]
        if word.text == "not" and self.words[0].text in lexicon.COMMANDS:  # "Use X not Y"
            return before.part is Part.TERM and self.word(at + 1).text != "to"
        if word.text == "," and at <= 2 and self.words[0].part is Part.NEGATION and not before.stem:
            return False  # "Never, ever"
        return word.part is Part.BREAK and not (word.text == ":" and self.word(at + 1).stem == NUMBER)

    @once
    def choices(self) -> list[int]:
        """Returns the positions of the words that stand as a value, like X in "use X" and "set it to X"."""
        found = []
        is_setting = not self._texts.isdisjoint(lexicon.SETTING)
        leads = [(at, word.text) for at, word in enumerate(self.words) if word.text in _CHOICE_WORDS]
        for at, lead in leads:
            if lead in lexicon.CHOOSING_LAST:
                at -= 1
            elif self.word(at + 1).text in ("a", "an", "the"):
                at += 2
            else:
                at += 1
            if not self.word(at).stem:
                continue
            if lead not in lexicon.POINTING or is_setting or self._is_name(at, lead):
                found.append(at)
        return list(dict.fromkeys(found))[:_MOST_CHOICES]

    def _is_name(self, at: int, previous: str) -> bool:
        """Says whether the word at this position, after the word `previous`, is spelt like a name."""
        start, end = self._spans[at]
        token = self.text[start:end]
        # German capitalises all nouns, so a capital counts only after an English word.
        is_proper = token[0].isupper() and previous in lexicon.ENGLISH_POINTING
        return is_proper or bool(_NAME.fullmatch(token[:40])) or f"`{token}" in self.text[:1000]

    @once
    def outlines(self) -> set[int]:
        """Returns hashes of the sentence's stems: of all, and of all but each choice.

        Two sentences that differ only in a negation, an opposite or a value share one of these.
        """
        partial = (self.stems - {self.words[at].stem} for at in self.choices)
        return {hash(stems) for stems in (self.stems, *partial) if stems}

    @once
    def _spans(self) -> list[Span]:
        return [match.span() for match in token_pattern().finditer(self.text)]

    def spans(self, positions: list[int]) -> tuple[Span, ...]:
        """Returns where the words at these positions stand in the text, with the unit after any number."""
        numbers = (at for at in positions if self.words[at].stem == NUMBER)
        with_units = {at + 1 for at in numbers if self.word(at + 1).text in lexicon.UNITS}
        return tuple(self._spans[at] for at in sorted({*positions, *with_units}))


_NOT = frozenset(("no", "not", "never", "don't", "nicht", "nie"))
_IDIOM_WORDS = _UNDOING | {"longer", "aus", "over", "instead", "rather", "off", ")", "version"}
_CHOICE_WORDS = lexicon.CHOOSING | lexicon.CHOOSING_LAST | lexicon.POINTING


@lru_cache(maxsize=16_000)
def sentences_of(text: str) -> tuple[Sentence, ...]:
    """Returns the text's sentences that say anything.

    A number alone, such as the `1.` of a list, does not.
    """
    return tuple(one for one in map(Sentence, sentences(text)) if one.stems - {NUMBER})
