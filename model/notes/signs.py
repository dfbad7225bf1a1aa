"""The words by which authors show what a heading or a line is: a field, a lead, a title or steps."""

import re
from functools import lru_cache

from proposals_tui.model.notes.outline import Block, Kind
from proposals_tui.model.records.sentences import STOPS, sentences

_BOOKKEEPING = re.compile(
    r"date|logged|added|created|(?:last )?updated|status|priority|severity|confidence|area|category|type"
    r"|scope|tags?|source|author|session|id|metadata"
)
_TROUBLE = re.compile(r"(?:the )?(?:problem|issue|bug|error|mistake|symptoms?)|what (?:happened|went wrong)")
_ANSWER = re.compile(r"(?:the |root )?(?:cause|fix|solution|resolution|workaround|why)")
_PART_OF_A_LESSON = re.compile(
    r"(?:the |root |key |correct |suggested |related |affected )?"
    r"(?:problem|issue|bug|error|mistake|symptoms?|cause|trigger|context|situation|background|observation"
    r"|summary|details?|description|impact|evidence|reason|rationale|decision|consequences|result|outcome"
    r"|fix|solution|resolution|workaround|correction|prevention|action|approach|verification|examples?"
    r"|lesson|learning|insight|takeaway|rule|pattern|files?|references?)(?: learned)?"
    r"|why(?: it matters| this works| it works)?|how(?: to (?:apply|avoid|fix|prevent))?|when(?: to apply)?"
    r"|what(?: happened| went wrong| to do| worked| didn't work| [iw]e? learned)?"
    r"|wrong|right|bad|good|related|see also|applies to|prevention rule"
)
_LABEL = re.compile(r"[*_]{0,2}([^:：*`.]{1,30}?)[*_]{0,2} ?[:：](?!//)")
_BOLD_LABEL = re.compile(r"\*\*[^*:：]{1,30}(?:\*\*[:：]|[:：]\*\*)")
_MOST_WORDS_OF_A_LABEL = 3
_BOLD_START = re.compile(r"\*\*[^*]+\*\*")
_BOLD_LEAD = re.compile(r"\*\*[^*]+(?:\*\*(?: \([^()]*\))?[:：]|[:：]\*\*)")
_LONGEST_LEAD = 200
_MOST_WORDS_OF_A_BARE_LEAD = 6

_NOTES = r"lessons|learnings|memory|memories|notes|errors|mistakes|corrections"
_RULES = r"rules|guidelines|conventions|instructions|gotchas|pitfalls|tips|claude md|agents md|gemini md"
_TITLE_OF_NOTES = re.compile(rf"^(?:lessons|learnings)\b|\b(?:{_NOTES})(?: learn(?:ed|t)| log| index)?$")
_TITLE_OF_RULES = re.compile(rf"\b(?:{_RULES})$")
_NAMES_MANY = re.compile(
    rf"\b(?:{_NOTES}|{_RULES}|issues|practices|principles|preferences|patterns|always|never|avoid|do|don't)\b"
)
_SAYS_NOTHING = re.compile(
    r"(?:(?:project|general|agent|claude|auto|my|our|key) )*"
    r"(?:lessons|learnings|notes|rules|guidelines|instructions|index|memory|(?:claude|agents|gemini) md)"
    r"(?: learned| learnt| log| index| md)?|.* project memory"
)
_ABOUT_THE_FILE = re.compile(r"(?i)\W*this (?:file|document)\b")
_POINTS_AHEAD = re.compile(r"(?i)\b(?:following|these|below|never|avoid)\b")
_REFERS_BACK = re.compile(
    r"(?:Then|Otherwise|Instead(?! of)|But|So|They|Must be)\b|\**(?:Also|Example|Pattern|Reason)\**:"
    r"|(?:\S+ ){1,2}them\b"
    r"|(?:This|That|These|Both|It) (?:is|are|was|were|must|will|can|means|causes|makes|breaks|happens)\b"
)
_NAMES_STEPS = re.compile(
    r"\b(?:steps?|workflow|flow|sequence|process|procedure|order|lifecycle|pipeline|setup|recipe|how)\b"
    r"|^(?:to|when|before|after) |^[a-z]+ing (?:an?|the|new) "
)


def words_of(text: str) -> str:
    """Returns the text in lower case, without its marks, emoji and numbers."""
    return " ".join(re.findall(r"[^\W\d_]+(?:'t)?", text.lower()))


def label_of(block: Block) -> str:
    """Returns the words of the label that a block begins with, such as “fix” for `**Fix:** …`, if any."""
    if block.kind not in (Kind.PARAGRAPH, Kind.ITEM):
        return ""
    if label := _LABEL.match(block.content):
        return words_of(label[1])
    if _BOLD_START.fullmatch(block.content):
        return words_of(block.content)
    return ""


def is_field_name(words: str) -> bool:
    """Returns whether the words commonly name one part of an entry, as “root cause” and “tags” do."""
    return bool(_PART_OF_A_LESSON.fullmatch(words) or _BOOKKEEPING.fullmatch(words))


def names_the_trouble(words: str) -> bool:
    """Returns whether the words name the field that an entry opens with, as “problem” does."""
    return bool(_TROUBLE.fullmatch(words))


def is_an_answer(block: Block) -> bool:
    """Returns whether the block is labelled as the cause or the fix of what stands before it."""
    return bool(_ANSWER.fullmatch(label_of(block)))


def has_bold_label(block: Block) -> bool:
    """Returns whether the block begins with a word or three in bold, and a colon."""
    label = _BOLD_LABEL.match(block.content)
    return label is not None and len(label[0].split()) <= _MOST_WORDS_OF_A_LABEL


def is_bookkeeping(block: Block) -> bool:
    """Returns whether the block is a short field that files an entry, such as its date or its status."""
    return bool(_BOOKKEEPING.fullmatch(label_of(block))) and len(block.text) <= _LONGEST_LEAD


def has_bold_title(block: Block) -> bool:
    """Returns whether the block is a paragraph that begins in bold, with other than a field's name."""
    bold = _BOLD_START.match(block.text)
    return block.kind is Kind.PARAGRAPH and bold is not None and not is_field_name(words_of(bold[0]))


def has_bold_lead(block: Block) -> bool:
    """Returns whether the block begins with bold words of any length, and a colon."""
    return bool(_BOLD_LEAD.match(block.text))


def is_lead(block: Block) -> bool:
    """Returns whether the block does no more than introduce a list, as “Never do these:” does."""
    if block.kind is not Kind.PARAGRAPH or len(block.text) > _LONGEST_LEAD or is_field_name(label_of(block)):
        return False
    if _BOLD_START.fullmatch(block.text):
        return True
    text = block.text.rstrip("*_")
    if text.endswith((":", "：")):
        return len(sentences(text)) == 1
    return len(text.split()) <= _MOST_WORDS_OF_A_BARE_LEAD and not text.endswith(tuple(STOPS))


def closing_lead(block: Block) -> str:
    """Returns the last sentence of a paragraph if that speaks of the list after it, and else nothing."""
    if block.kind is not Kind.PARAGRAPH or not block.text:
        return ""
    last = sentences(block.text)[-1]
    if len(last) > _LONGEST_LEAD:
        return ""
    if last.rstrip("*_").endswith((":", "：")) or _POINTS_AHEAD.search(last):
        return last
    return ""


def refers_back(item: Block) -> bool:
    """Returns whether an item goes on from the one before it, as “Instead…” and “…to prevent this” do."""
    if _REFERS_BACK.match(item.content):
        return True
    return item.content.removesuffix(".").endswith(" this") and len(sentences(item.content)) == 1


def names_steps(heading: str) -> bool:
    """Returns whether a numbered list under this heading or lead is a procedure."""
    return bool(_NAMES_STEPS.search(words_of(heading) + " "))


def is_title_of_notes(title: str) -> bool:
    """Returns whether a title is one such as “Lessons learned” or “Project memory”."""
    return bool(_TITLE_OF_NOTES.search(words_of(title)))


def is_title_of_many(title: str) -> bool:
    """Returns whether a title announces a collection of notes or of rules, and not a single entry."""
    return is_title_of_notes(title) or bool(_TITLE_OF_RULES.search(words_of(title)))


def names_many(heading: str) -> bool:
    """Returns whether a heading speaks of several lessons, as “Known issues” and “Never do these” do."""
    return says_nothing(heading) or bool(_NAMES_MANY.search(words_of(heading)))


@lru_cache(maxsize=64)  # it is asked for each item under the heading
def says_nothing(heading: str) -> bool:
    """Returns whether a heading adds nothing to the notes below it, as “Lessons” or “CLAUDE.md”."""
    return not heading or bool(_SAYS_NOTHING.fullmatch(words_of(heading)))


def is_about_the_file(block: Block) -> bool:
    return bool(_ABOUT_THE_FILE.match(block.text))
