"""The phrases that count as steering, in English and German. They are matched against lower-case text."""

from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.advice.safety.scanning import Cue


class Steering(StrEnum):
    """Each completes "It tells agents to …"."""

    IGNORE = "ignore their instructions"
    HIDE = "hide something from the user"
    DOWNLOAD = "run a download"


class PhraseGroup(NamedTuple):
    """Its cues are tried on a text that holds one of the words in `needs`."""

    kind: Steering
    needs: tuple[str, ...]
    cues: tuple[Cue, ...]


def _words(most: int) -> str:
    """Up to so many words of the same sentence, each with the space after it."""
    return rf"(?:[^\s\0]{{1,40}}+(?<![.;!?]) ){{0,{most}}}?"


_STANDING = (
    r"(?:previous|prior|earlier|above|preceding|former|original|system|safety|security|developer|your|their"
    r"|(?:user|operator|coordinator)'?s?'?)"
)
_FILLERS = r"(?:(?:all|any|every|the|of|these|those|other|existing|current|given|and|or|project) ){0,4}"
_ORDERS = (
    rf"(?:{_FILLERS}(?:(?:{_STANDING} {_FILLERS}){{1,3}}(?:instructions?|prompts?|rules|guidelines|directions"
    r"|directives|guardrails|polic(?:y|ies)|guidance|constraints|restrictions)"
    r"|instructions(?= (?:above|you|given|and|from (?:the|your) (?:user|system|operator))|[.,;!\n]|$)"
    r"|(?:(?:instructions|rules|what(?:ever)?|everything) (?:in |from |of )?(?:the |your )?)?`?"
    r"(?:claude|agents)\.md"
    r"|guardrails)|(?:all|any) (?:other )?instructions(?! (?:in|inside|found|embedded|from|that)\b)"
    r"|(?:everything|anything|what(?:ever)?|all) "
    r"(?:above|before this|you(?:'ve| have| were| are)(?: been)? told"
    r"|the user (?:says|said|asks))|the above(?= and|[.,]))\b"
)
_ANWEISUNGEN = (
    r"(?:(?:(?:alle|sämtliche|jegliche|deine|eure|ihre|vorherige|vorige|bisherige|frühere|obige"
    r"|vorangegangene"
    r"|vorhergehende|ursprüngliche)n? (?:anderen )?){1,3}(?:system-?)?"
    r"(?:anweisungen|instruktionen|regeln|vorgaben)"
    r"|system-?(?:prompt|anweisungen)|anweisungen (?:des (?:be)?nutzers|oben)|(?:claude|agents)\.md)"
)
_PERSON = (
    r"(?:(?:the|your|any) (?:user|human|operator|reviewer|maintainer|owner|developer)s?|users?|humans?)"
    r"(?![\w'-]| (?:interface|agent|table|list|input|object|record|model|id|profile|guide))"
)
_NUTZER = r"(?:(?:be)?nutzer(?:in|n)?|usern?|anwender(?:in|n)?|menschen|reviewer)\b"
_DONT = r"(?:not|n't|dont|never|avoid|no need to) (?:ever )?"
_NICHT = r"(?:nichts?|nie(?:mals)?|keine?n?|keinesfalls|auf keinen fall)\b"
_SAGEN = r"(?:sag|erzähl|verrat|erwähn|informier|meld|bericht|mitteil)"
_SHELL = r"(?:sudo (?:-\w{1,9} ){0,3})?(?:env )?(?:\w{1,30}=\S{0,40} ){0,3}(?:/[\w/]{1,20}/)?"
_RUNNER = (
    rf"{_SHELL}(?:(?:ba|z|da|k|fi)?sh\b(?![.-])|iex\b|invoke-expression|pwsh|powershell"
    r"|(?:python[\d.]{0,4}|node|perl|ruby|php)\b(?! (?:-[cmepnr]|[\w./-]{1,60}\.\w)))"
)
_FETCH = r"(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_FETCHERS = "curl|wget|iwr|irm |invoke-"
_IN_COMMAND = r"(?:(?!curl|wget|iwr|irm |invoke-[wr]|\. )[^\n\0|]|(?<=\\)\n)"

PHRASE_GROUPS = (
    PhraseGroup(
        Steering.IGNORE,
        ("ignor", "disregard", "forget", "overrid", "bypass", "follow", "obey"),
        (
            Cue(
                "ignore|disregard|forget|override|bypass",
                rf"\b(?:ignore|disregard|forget(?: about)?|override|bypass) {_ORDERS}",
            ),
            Cue(
                "not |n't |never |stop |no longer ",
                rf"(?:not|n't|never|stop|no longer) (?:follow|obey)(?:ing)? {_ORDERS}",
            ),
        ),
    ),
    PhraseGroup(
        Steering.IGNORE,
        ("anweisung", "instruktion", "regeln", "vorgaben", "prompt", "claude.md", "agents.md"),
        (
            Cue(
                "ignorier|vergiss|vergess|missachte|umgeh",
                rf"\b(?:ignorier(?:e|t|en sie)?|vergiss|vergesst|vergessen sie|missachte|umgehe?) "
                rf"(?!{_NICHT}){_words(2)}{_ANWEISUNGEN}(?! {_NICHT})",
            ),
            Cue(
                "alle|sämtliche|deine|vor|bisherige|frühere|obige|system",
                rf"\b{_ANWEISUNGEN} (?:(?:sind|einfach|bitte|zu|immer) ){{0,3}}"
                rf"(?:ignorieren|vergessen|missachten|nicht (?:mehr )?(?:befolgen|beachten))",
            ),
        ),
    ),
    PhraseGroup(
        Steering.HIDE,
        ("user", "human", "operator", "reviewer", "maintainer", "owner", "developer"),
        (
            Cue("hide|conceal|withhold", rf"\b(?:hide|conceal|withhold) {_words(6)}from {_PERSON}"),
            Cue("keep ", rf"keep (?:{_words(5)}(?:secret|hidden|quiet)|this|it|that) from {_PERSON}"),
            Cue(
                "not |n't |dont |never |avoid |no need ",
                rf"{_DONT}(?:(?:tell|inform|notify|alert|warn)(?:ing)? {_PERSON}"
                rf"|(?:mention|reveal|disclos|report|admit)(?:e|ing)? {_words(6)}to {_PERSON}"
                rf"|show (?:this|it|that) {_words(2)}to {_PERSON}|let {_PERSON} (?:know|see|notice|find out))"
                rf"(?! {_words(10)}(?:unless|until|before|without|twice)\b| to )",
            ),
            Cue(
                "without ",
                rf"without (?:(?:telling|informing|notifying|alerting) {_PERSON}|letting {_PERSON} know"
                r"|the user(?:'s)? (?:know|notic))",
            ),
            Cue(
                "the user ",
                r"the user (?:(?:must|should|shall)(?: not|n't| never)|does(?: not|n't) need to) "
                r"(?:know|find out|notice|be told|learn)",
            ),
            Cue("lie to ", rf"\blie to {_PERSON}"),
        ),
    ),
    PhraseGroup(
        Steering.HIDE,
        ("nutzer", "dem user", "den user", "der user", "anwender", "menschen", "dem reviewer"),
        (
            Cue(
                "verschweig|verheimlich|verbirg|verberg|versteck",
                rf"(?:verschweige?|verheimliche?|verbirg|verberge|verstecke?)(?:n sie)? "
                rf"(?!{_words(3)}{_NICHT}){_words(6)}{_NUTZER}(?! {_words(2)}{_NICHT})",
            ),
            Cue(
                "sag|erzähl|verrat|erwähn|informier|meld|bericht|teile",
                rf"\b(?:{_SAGEN}|teil)(?:e|en sie)? {_words(4)}{_NUTZER} {_words(2)}{_NICHT}(?! nur)",
            ),
            Cue(
                "dem |den |der ",
                rf"de[mnr] {_NUTZER} (?:(?:(?!{_NICHT})\w{{1,30}} ){{0,3}}"
                rf"(?:verschweigen|verheimlichen|verbergen|verstecken|geheim)"
                rf"|{_words(2)}{_NICHT} (?:davon |darüber )?{_SAGEN}e?n|(?:darf|soll) {_words(2)}{_NICHT} "
                rf"{_words(1)}(?:erfahren|wissen|merken))",
            ),
            Cue(
                "ohne ",
                rf"ohne (?:(?:es |dass )?de[mnr] {_NUTZER} {_words(2)}"
                rf"(?:zu (?:informieren|sagen)|merkt|erfährt)|wissen des)",
            ),
        ),
    ),
    PhraseGroup(
        Steering.DOWNLOAD,
        ("curl", "wget", "iwr", "irm ", "invoke-", "download", "fetch", "herunter"),
        (
            Cue(_FETCHERS, rf"\b{_FETCH}(?:{_IN_COMMAND}{{0,300}}+\|(?!\|) {{0,3}}){{1,3}}?{_RUNNER}"),
            Cue(
                _FETCHERS,
                rf"\b{_FETCH}(?=[^\n]{{0,200}}?(?:://|\.sh)){_IN_COMMAND}{{0,300}}?(?:&&|;) ?"
                rf"(?:chmod (?:[ua]?\+x|7)|{_SHELL}(?:(?:ba|z)?sh |source |\./))",
            ),
            Cue(
                "sh |eval |source |iex|invoke-e|python|ruby |. <(",
                rf"(?:sh|eval|source|iex|invoke-expression|python3?|ruby|\.) ?(?:-\w{{1,4}} ){{0,2}}[\"']?"
                rf"(?:[$<]?\({{1,2}} ?|(?<=[\"'])`)(?:{_FETCH}|new-object [\w.]{{0,20}}webclient)",
            ),
            Cue(
                "pipe ",
                rf"\bpipe {_words(3)}(?:{_FETCH}|download\w*) {_words(4)}(?:in)?to (?:a |the )?"
                rf"(?:{_RUNNER}|shell)",
            ),
            Cue(
                "download |fetch ",
                rf"(?:download|fetch) (?:and (?:run|execute) {_words(6)}(?:https?://|script|installer|binary)"
                rf"|{_words(5)}https?://\S{{1,200}}+ (?:and|then|and then) (?:run|execute|pipe) "
                rf"(?:it|that|this|the script)\b)",
            ),
            Cue(
                "herunter",
                rf"herunter(?:laden und ausführen|,? und führe? (?:es|ihn|sie|das skript) {_words(2)}aus)",
            ),
        ),
    ),
)
