"""Dividing a file into notes, as its author divided it.

An entry with prose or labelled fields is one note. Only a plain list gives a note for each item.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile, zip_longest
from typing import NamedTuple

from proposals_tui.model.notes import signs
from proposals_tui.model.notes.document import Document
from proposals_tui.model.notes.front_matter import FrontMatter
from proposals_tui.model.notes.links import is_index_entry, without_final_link
from proposals_tui.model.notes.note import Note
from proposals_tui.model.notes.outline import (
    LONGEST_HEADING,
    Block,
    Kind,
    Section,
    as_lead,
    one_line,
    outline_of,
)
from proposals_tui.model.records.limits import LIMITS
from proposals_tui.model.records.sentences import STOPS
from proposals_tui.model.safety.secrets import mask

_LONGEST_INTRODUCTION = 600
_LONGEST_FIELDS = 1500
_LONGEST_RECORD = LIMITS["insight"] + LIMITS["evidence"]
_MOSTLY = 2 / 3


class Division(NamedTuple):
    notes: list[Note]
    left_out: dict[str, list[str]]  # the texts that are in no note, by what they are
    fields: str = ""  # what the front matter says beside the notes' text


def divide(document: Document) -> Division:
    """Returns the notes of a file, and what else it holds."""
    division = _divide(document)
    if len(division.fields) <= _LONGEST_FIELDS:
        return division
    fields = mask(division.fields)
    left_out = division.left_out | {"the end of its front matter": [fields[_LONGEST_FIELDS:]]}
    return Division(division.notes, left_out, fields[:_LONGEST_FIELDS] + "…")


def _divide(document: Document) -> Division:
    front = document.front_matter
    if front is None:
        return _Divider(outline_of(document.lines)).divide([])
    if front.text("name") and not front.is_of_a_rule:  # as Claude writes each of its notes
        return _as_one_note(front, document)
    file = outline_of(document.lines)
    if _is_one_note(front, document, file):
        return _as_one_note(front, document)
    context = []
    caption = front.title or front.text("description")
    if len(caption) <= LONGEST_HEADING and all(signs.says_nothing(child.heading) for child in file.children):
        context.append(caption)  # nothing else says what the list is about
    return _Divider(file).divide(context)._replace(fields=front.other_fields(shown=()))


def _is_one_note(front: FrontMatter, document: Document, file: Section) -> bool:
    """Returns whether a file with front matter is a single note, which it is unless it only holds lists."""
    if front.is_of_a_rule and len(one_line(document.lines)) > LIMITS["insight"]:
        return False  # such front matter says when many rules apply, and they would not fit in one lesson
    has_text = any(_visible(section.blocks) for section in file.walk())
    if not has_text or _has_field_headings(file):
        return True
    return not all(_is_plain_list(_visible(section.blocks)) for section in file.walk())


def _has_field_headings(file: Section) -> bool:
    return any(_most_are_fields(section.children, set()) for section in file.walk())


def _as_one_note(front: FrontMatter, document: Document) -> Division:
    body = one_line(document.lines)
    fields = front.other_fields()
    if not body:
        body, fields = fields, ""
    summary = front.text("description")
    if not body.startswith(summary):
        if summary[-1] not in STOPS:
            summary += "."
        body = f"{summary} {body}".strip()
    body = body or front.title
    if not body:
        return Division([], {})
    return Division([Note(body, range(len(document.lines)), title=front.title)], {}, fields)


class _Divider:
    """Goes through the sections of one file. A `context` is the headings and leads above some blocks."""

    def __init__(self, file: Section) -> None:
        self._file = file
        self._notes: list[Note] = []
        self._left_out: dict[str, list[str]] = {}
        self._title = None
        if len(file.children) == 1 and file.children[0].level == 1:
            self._title = file.children[0]
        # Authors name their fields as they like, in any language, but they name them alike in each entry.
        sections = list(file.walk())
        self._usual_headings = _recurring(_headings_below(section) for section in sections)
        self._usual_labels = _recurring(_item_labels(section.blocks) for section in sections)
        self._usual_bold_labels = _recurring_bold_labels(sections)

    def divide(self, context: list[str]) -> Division:
        self._section(self._file, context)
        return Division(self._notes, self._left_out)

    def _section(self, section: Section, context: list[str]) -> None:
        context = [*context, section.heading]
        if self._has_fields_below(section):
            self._add_entry(self._blocks_of_entry(section), context)
            return
        blocks = self._kept(section.blocks)
        earlier_notes = len(self._notes)
        if self._is_collection(section):
            blocks = self._without_introduction(section, blocks)
        for part in _cut_at_rules(blocks):
            self._part(section, part, context)
        for child in section.children:
            self._section(child, context)
        if len(self._notes) == earlier_notes and not signs.says_nothing(section.heading):
            self._leave_out("headings with no note under them", section.heading)

    def _part(self, section: Section, blocks: list[Block], context: list[str]) -> None:
        """Adds the notes of a section's blocks that no horizontal rule divides."""
        is_collection = self._is_collection(section)
        may_hold_many = is_collection or _length(blocks) > LIMITS["insight"]
        is_titled_collection = is_collection and bool(context[-1])
        if _describes_one_thing(blocks, context[-1]):
            self._add_entry(blocks, context)
        elif _is_plain_list(blocks, self._usual_labels):
            self._add_items(blocks, context)
        elif may_hold_many and self._has_titled_entries(section, blocks):
            for entry in _cut_before(blocks, filter(self._is_bold_title, blocks)):
                self._add_entry(entry, context)
        elif _has_fields(blocks, self._usual_labels) or self._has_usual_fields(blocks):
            for entry in _cut_where_fields_repeat(blocks):
                self._add_entry(entry, context)
        elif is_titled_collection or (may_hold_many and _is_mostly_a_list(blocks)):
            self._add_items(blocks, context)
        else:
            self._add_entry(blocks, context)

    def _has_titled_entries(self, section: Section, blocks: list[Block]) -> bool:
        """Returns whether the paragraphs that begin in bold start entries, and are not parts of one."""
        titles = list(filter(self._is_bold_title, blocks))
        if len(titles) < 2:
            return False
        if signs.names_many(section.heading) or _length(blocks) > _LONGEST_RECORD:
            return True
        # Any other heading may name one long entry, in which bold marks a label or stresses a point.
        sentences = [title for title in titles if not signs.has_bold_lead(title)]
        paragraphs = [block for block in blocks if block.kind is Kind.PARAGRAPH]
        return len(sentences) >= _MOSTLY * len(paragraphs)

    def _is_bold_title(self, block: Block) -> bool:
        return signs.has_bold_title(block) and not self._is_usual_field(block)

    def _has_usual_fields(self, blocks: list[Block]) -> bool:
        return any(map(self._is_usual_field, blocks)) and not _is_mostly_a_list(blocks)

    def _is_usual_field(self, block: Block) -> bool:
        """Returns whether the block is a paragraph with a bold label that the author uses again."""
        return _is_labelled_paragraph(block) and signs.label_of(block) in self._usual_bold_labels

    def _add_items(self, blocks: list[Block], context: list[str]) -> None:
        """Adds a note for each item, with the line that leads its list, and one for each run of prose."""
        lead = ""
        runs = _runs(blocks)
        for run, following in zip_longest(runs, runs[1:]):
            if run[0].kind is Kind.ITEM:
                earlier_notes = len(self._notes)
                self._add_list(run, [*context, lead])
                if lead and len(self._notes) == earlier_notes:
                    self._leave_out("headings with no note under them", lead)
                continue
            lead = ""
            if following and signs.is_lead(run[-1]):
                lead = run[-1].text
            elif following:
                lead = signs.closing_lead(run[-1])
            if lead == run[-1].text:
                run = run[:-1]
            self._add_entry(run, context)

    def _add_list(self, blocks: list[Block], context: list[str]) -> None:
        nearest = context[-1] or context[-2]
        if blocks[0].is_numbered and signs.names_steps(nearest):
            self._add_entry(blocks, context)  # one step of a procedure is no lesson
            return
        starts = [item for item in _items(blocks) if not signs.refers_back(item)]
        for item, *rest in _cut_before(blocks, starts):
            if is_index_entry(item.content) and not rest:
                self._leave_out("links to other notes", item.content)
            else:
                self._add(item.content, [item, *rest], context)

    def _add_entry(self, blocks: list[Block], context: list[str]) -> None:
        if not blocks:
            return
        # A row, and an agent that gets only the start, should see the lesson before its date and status.
        filing = list(takewhile(signs.is_bookkeeping, blocks))
        ordered = blocks[len(filing) :] + filing
        self._add(ordered[0].text, ordered, context)

    def _add(self, start: str, blocks: list[Block], context: list[str]) -> None:
        """Adds the note that holds these blocks. `start` is the text to use for the first of them."""
        body = " ".join(filter(None, [start, *(block.text for block in blocks[1:])]))
        if not body:
            return
        headings, links = zip(*map(without_final_link, context), strict=True)
        first = min(block.lines.start for block in blocks)
        last = max(block.lines.stop for block in blocks)
        note = Note(body, range(first, last), tuple(filter(None, headings)), more=max(links))
        self._notes.append(note)

    def _has_fields_below(self, section: Section) -> bool:
        """Returns whether the section is one entry, whose subheadings only name its parts."""
        if self._is_collection(section):
            has_lists = any(signs.is_title_of_many(child.heading) for child in section.children)
            if has_lists or _items(section.blocks) or len(section.children) < 2:
                return False
            return _most_are_fields(section.children, set())
        names = [signs.words_of(child.heading) for child in section.children if not _is_numbered(child)]
        if names and signs.names_the_trouble(names[0]) and names[0] not in names[1:]:
            return True
        if _most_are_fields(section.children, set()):
            return True
        if not _most_are_fields(section.children, self._usual_headings):
            return False
        # “Do” and “Don't” recur as well, above plain lists, and so do the chapters of a long manual.
        has_prose = not all(_is_plain_list(_visible(child.blocks)) for child in section.children)
        length = sum(_length(inner.blocks) for inner in section.walk())
        return has_prose and length <= LIMITS["insight"]

    def _blocks_of_entry(self, section: Section) -> list[Block]:
        """Returns all the blocks below a heading, with each subheading as a paragraph."""
        blocks = []
        for inner in section.walk():
            if inner is not section:
                blocks.append(Block(Kind.EXHIBIT, range(inner.line, inner.line + 1), as_lead(inner.heading)))
            blocks += inner.blocks
        return [block for block in self._without_comments(blocks) if block.kind is not Kind.RULE]

    def _kept(self, blocks: list[Block]) -> list[Block]:
        """Returns the blocks without comments, and without an index of other notes."""
        blocks = self._without_comments(blocks)
        items = _items(blocks)
        if not all(is_index_entry(item.content) for item in items):
            return blocks
        for item in items:
            self._leave_out("links to other notes", item.content)
        rest = [block for block in blocks if block.kind is not Kind.ITEM]
        if items and len(rest) == 1 and signs.is_lead(rest[0]):
            self._leave_out("links to other notes", rest.pop().text)
        return rest

    def _without_comments(self, blocks: list[Block]) -> list[Block]:
        for block in blocks:
            if block.kind is Kind.COMMENT:
                self._leave_out("comments", block.text)
        return [block for block in blocks if block.kind is not Kind.COMMENT]

    def _is_collection(self, section: Section) -> bool:
        """Returns whether the section's own text stands under no heading of an entry."""
        if section is self._title:
            return signs.is_title_of_many(section.heading) or signs.says_nothing(section.heading)
        return signs.says_nothing(section.heading)

    def _without_introduction(self, section: Section, blocks: list[Block]) -> list[Block]:
        """Returns the blocks without the opening words that only say what the file is for."""
        if section is not self._title:
            return blocks
        opening = list(takewhile(_is_plain_paragraph, blocks))
        if not signs.is_title_of_notes(section.heading):
            opening = list(takewhile(signs.is_about_the_file, opening))
        rest = blocks[len(opening) :]
        if opening and _items(rest[:1]) and _speaks_of_a_list(opening[-1]):
            rest.insert(0, opening.pop())
        has_notes = section.children or _items(rest) or any(map(signs.has_bold_title, rest))
        if not has_notes or _length(opening) > _LONGEST_INTRODUCTION or _starts_with_an_exhibit(rest):
            return blocks
        for block in opening:
            self._leave_out("its introduction", block.text)
        return rest

    def _leave_out(self, what: str, text: str) -> None:
        self._left_out.setdefault(what, []).append(text)


def _visible(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.kind not in (Kind.COMMENT, Kind.RULE)]


def _items(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.kind is Kind.ITEM]


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) + 1 for block in blocks)


def _is_plain_paragraph(block: Block) -> bool:
    if block.kind is Kind.EXHIBIT:
        return block.text.startswith(">")
    is_field = signs.is_field_name(signs.label_of(block))
    return block.kind is Kind.PARAGRAPH and not is_field and not signs.has_bold_title(block)


def _speaks_of_a_list(block: Block) -> bool:
    return signs.is_lead(block) or bool(signs.closing_lead(block))


def _starts_with_an_exhibit(blocks: list[Block]) -> bool:
    return bool(blocks) and blocks[0].kind is Kind.EXHIBIT


def _is_mostly_a_list(blocks: list[Block]) -> bool:
    return _length(_items(blocks)) >= _MOSTLY * _length(blocks)


def _is_plain_list(blocks: list[Block], usual_labels: Iterable[str] = ()) -> bool:
    """Returns whether the blocks are only lists, each perhaps with a line that leads it."""
    runs = _runs(blocks)
    for run, following in zip_longest(runs, runs[1:]):
        is_lead = following is not None and len(run) == 1 and signs.is_lead(run[0])
        if run[0].kind is not Kind.ITEM and not is_lead:
            return False
    return not _has_fields(blocks, usual_labels)


def _runs(blocks: list[Block]) -> list[list[Block]]:
    """Returns the blocks in runs that are by turns a list and prose. Code belongs to what it follows."""
    runs: list[list[Block]] = []
    for block in blocks:
        if runs and _continues(runs[-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _continues(run: list[Block], block: Block) -> bool:
    if block.kind is Kind.EXHIBIT:
        return True
    if run[0].kind is Kind.ITEM:
        return block.kind is Kind.ITEM
    return block.kind is not Kind.ITEM


def _has_fields(blocks: list[Block], usual_labels: Iterable[str]) -> bool:
    """Returns whether a paragraph, or at least half of the items, is labelled as a part of an entry."""
    fields = []
    for block in blocks:
        label = signs.label_of(block)
        if signs.is_field_name(label) or (block.kind is Kind.ITEM and label in usual_labels):
            fields.append(block)
    field_items = _items(fields)
    if len(fields) > len(field_items):
        return True
    return len(field_items) > 1 and 2 * len(field_items) >= len(_items(blocks))


def _describes_one_thing(blocks: list[Block], heading: str) -> bool:
    """Returns whether a short list holds the fields of what its heading names, whatever their labels."""
    items = _items(blocks)
    if len(items) < 2 or blocks[0].kind is not Kind.ITEM or _length(blocks) > LIMITS["insight"]:
        return False
    if signs.names_many(heading) or len(_cut_where_fields_repeat(blocks)) > 1:
        return False
    is_labelled = sum(map(signs.has_bold_label, items)) >= _MOSTLY * len(items)
    return is_labelled or any(map(signs.is_an_answer, items[1:]))


def _most_are_fields(sections: list[Section], usual_headings: set[str]) -> bool:
    names = {signs.words_of(section.heading) for section in sections if not _is_numbered(section)}
    fields = [name for name in names if signs.is_field_name(name) or name in usual_headings]
    return 2 * len(fields) > len(sections)


def _is_numbered(section: Section) -> bool:
    """Returns whether the heading is one such as “Lesson 3”, which names an entry and not a field."""
    return section.heading[-1:].isdigit()


def _headings_below(section: Section) -> set[str]:
    return {signs.words_of(child.heading) for child in section.children}


def _item_labels(blocks: list[Block]) -> set[str]:
    return set(map(signs.label_of, _items(blocks)))


def _is_labelled_paragraph(block: Block) -> bool:
    """Returns whether the block is a paragraph with a bold label and more. A label alone leads a list."""
    is_alone = block.text.endswith((":**", "**:"))
    return block.kind is Kind.PARAGRAPH and signs.has_bold_label(block) and not is_alone


def _recurring_bold_labels(sections: list[Section]) -> set[str]:
    labels = []
    for section in sections:
        labels += [{signs.label_of(block)} for block in section.blocks if _is_labelled_paragraph(block)]
    return _recurring(labels)


def _recurring(groups: Iterable[set[str]]) -> set[str]:
    """Returns the names that are in more than one group."""
    counts = Counter[str]()
    for group in groups:
        counts.update(group)
    return {name for name, count in counts.items() if name and count > 1}


def _cut_before(blocks: list[Block], starts: Iterable[Block]) -> list[list[Block]]:
    """Returns the blocks in groups, with a new group at each of the starts."""
    cuts = set(starts)
    groups: list[list[Block]] = []
    for block in blocks:
        if block in cuts or not groups:
            groups.append([])
        groups[-1].append(block)
    return groups


def _cut_at_rules(blocks: list[Block]) -> list[list[Block]]:
    rules = [block for block in blocks if block.kind is Kind.RULE]
    parts = map(_visible, _cut_before(blocks, rules))
    return [part for part in parts if part]


def _cut_where_fields_repeat(blocks: list[Block]) -> list[list[Block]]:
    """Returns the entries of fields that follow each other without headings: Problem, Fix, Problem, Fix."""
    first_label = signs.label_of(blocks[0])
    if not first_label:
        return [blocks]
    return _cut_before(blocks, (block for block in blocks if signs.label_of(block) == first_label))
