"""The English and German words that decide whether two sentences agree."""


def words(text: str) -> frozenset[str]:
    """Returns the set of the text's space-separated words, with their case folded."""
    return frozenset(text.casefold().split())


NEGATIONS = words(
    "not never no none nothing nobody nowhere neither cannot dont without avoid avoids avoided avoiding off "
    "nicht nie niemals nichts niemand nirgends keinesfalls weder ohne vermeide vermeiden vermeidet vermieden "
    "kein keine keinen keinem keiner keines 不 别 勿 没"
)
# What stands in a sentence where its reversal has a negation.
ALWAYS = words("always immer stets")
AFFIRMATIONS = ALWAYS | words("with on mit")
# What follows these is the thing not to choose.
CONTRASTS = words("instead rather statt anstatt anstelle")
CONDITIONS = words("if when whenever while unless until wenn falls sobald solange sofern")
CONSEQUENCES = words("otherwise else sonst andernfalls")
JOINTS = words("and but so because since although which then und aber sondern weil denn damit dass deshalb")
ASIDES = CONDITIONS | CONSEQUENCES
BREAKS = CONTRASTS | ASIDES | JOINTS
MODALS = words(
    "must should shall always never please avoid muss müssen musst soll sollen sollte sollten darf dürfen "
    "immer stets nie niemals bitte"
)
AUXILIARIES = words(
    "is are was were be been am do does did has have had can could may might will would must should shall to"
)
COMMANDS = words(
    "use add set run call pass keep make put give send cache install pin prefer leave load fetch store write "
    "read check wait mark assign point declare parse remove delete drop enable disable turn switch split "
    "move build retry commit import export wrap create start stop mock return apply treat let do don't "
    "verwende nutze benutze setze führe halte schalte speichere prüfe starte"
)
_SMALL_WORDS = words(
    "a an the this that these those it its they them their we our you your i there here of in at by for from "
    "into onto per via as or nor also just only all any anymore each every some ever even still "
    "yet very really too "
    "use uses used using prefer keep keeps stay stays leave make sure ensure remember than such what who "
    "der die das den dem des ein eine einen einem einer eines es sie er wir man du ihr sich dies diese "
    "dieser dieses ist sind war waren sein wird werden wurde wurden hat haben kann können zu zum zur im ins "
    "am an auf aus bei beim für von vom als oder auch nur noch alle jede jeder jeden jedes jedem mehr "
    "verwende verwenden verwendet nutze nutzen nutzt benutze benutzen bevorzuge bevorzugen unbedingt "
    "now jetzt 的 了 要 必 须 应 该 请 之"
)
FILLERS = _SMALL_WORDS | AUXILIARIES | AFFIRMATIONS | (MODALS - NEGATIONS)

# The word after one of these is a choice among others, whatever word it is.
CHOOSING = words("use uses using prefer as via with = mit verwende verwendet nutze nutzt benutze als per")
CHOOSING_LAST = words("verwenden nutzen benutzen")
# After one of these it is a choice if it is spelt like a name, or the sentence is about a setting.
ENGLISH_POINTING = words("to is are in be on from under into run at")
POINTING = ENGLISH_POINTING | words("auf ist sind im unter von")
SETTING = words("set sets default defaults level mode format setze setzen gesetzt standard modus")

# A number after one of these says which one is meant, and is no value.
NUMBERED = words(
    "wave waves issue issues pr mr ticket bug session sprint commit line lines step phase round attempt "
    "order incident case item number lesson insight subject proposal learning note record entry "
    "welle sitzung zeile schritt runde lauf bestellung fall nummer nr"
)
EACH = words("each every per jede jeder jedem jeden pro")
ARTICLES = words("a an ein eine einer einem einen")
PRONOUNS = words("it this that they es das dies")
MONTHS = words(
    "january february march april may june july august september october november december "
    "januar februar märz mai juni juli oktober dezember"
)
# Numbers beside these report what happened once.
REPORTING = words(
    "took saw seen failed lost spent fell rose happened found wasted broke hung crashed observed measured "
    "dauerte dauerten schlug schlugen scheiterte scheiterten kostete fiel stieg hing brach"
)

NUMBERS = {
    word: number
    for language in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
        "- einmal zweimal dreimal viermal fünfmal",
        "- once twice thrice",
    )
    for number, word in enumerate(language.split())
    if word not in ("-", "null")
} | {
    word: number
    for number, words in {
        15: "fifteen fünfzehn",
        20: "twenty zwanzig",
        30: "thirty dreissig",
        40: "forty vierzig",
        50: "fifty fünfzig",
        60: "sixty sechzig",
        90: "ninety neunzig",
        100: "hundred hundert",
        1000: "thousand tausend",
    }.items()
    for word in words.split()
}
UNITS = {
    word: unit
    for unit, words in {
        (1, "ms"): "ms millisecond milliseconds millisekunde millisekunden",
        (1_000, "ms"): "s sec secs second seconds sekunde sekunden",
        (60_000, "ms"): "m min mins minute minutes minuten",
        (3_600_000, "ms"): "h hour hours stunde stunden",
        (86_400_000, "ms"): "d day days tag tage tagen",
        (604_800_000, "ms"): "week weeks woche wochen",
        (1, "month"): "month months monat monate monaten",
        (12, "month"): "year years jahr jahre jahren",
        (1, "byte"): "b byte bytes",
        (2**10, "byte"): "kb kib ki kilobytes",
        (2**20, "byte"): "mb mib mi megabytes",
        (2**30, "byte"): "gb gib gi gigabytes",
        (1, ""): "x times mal percent prozent",
        (1_000, ""): "k",
    }.items()
    for word in words.split()
}

# Each line has words of one meaning, then words of the opposite meaning.
OPPOSITES = """
enable activate aktivieren aktiv einschalten eingeschaltet / disable deactivate inactive deaktivieren
enable / ausschalten ausgeschaltet abschalten abgeschaltet inaktiv
true wahr / false falsch
before vor bevor vorher 前 / after nach nachdem nachher 后
first zuerst erste / last zuletzt letzte
allow permit erlauben erlaubt zulässig / forbid forbidden disallow deny denied prohibit ban verbieten verboten
require mandatory pflicht erforderlich / optional
include einschließen / exclude ausschließen
add hinzufügen / remove entfernen
accept annehmen akzeptieren / reject ablehnen
increase raise high erhöhen hoch / decrease reduce low senken verringern niedrig
more / less fewer weniger
most höchstens / least mindestens
maximum max maximal / minimum min minimal
above oberhalb > >= ≥ / below unterhalb < <= ≤
inside innerhalb / outside außerhalb
fast faster fastest schnell / slow slower slowest langsam
large larger big groß / small smaller klein
new newer newest neu / old older oldest alt
early earlier früh / late later spät
synchronous synchronously sync synchron / asynchronous asynchronously async asynchron
ascending aufsteigend / descending absteigend
public öffentlich / private privat
absolute absolut / relative relativ
parallel concurrently / sequential sequentially serial serially sequenziell nacheinander
automatic automatically automatisch / manual manually manuell
explicit explicitly explizit / implicit implicitly implizit
valid / invalid
correct / incorrect wrong
possible / impossible
secure / insecure
mutable / immutable
compatible kompatibel / incompatible inkompatibel
sensitive / insensitive
"""
# Each line has things of which a project picks one.
ALTERNATIVES = """
npm pnpm yarn bun
pip uv poetry conda pipenv
jest vitest mocha
pytest unittest
playwright cypress selenium
webpack vite esbuild rollup turbopack
postgres mysql sqlite mariadb mongodb
tabs spaces leerzeichen
main master develop trunk
staging production development produktion
client server
rebase squash
json yaml toml xml csv
http https
tcp udp
stdout stderr
lf crlf
utc local lokalzeit
esm commonjs
camelcase snake_case pascalcase kebab
uppercase lowercase
single double
cents euros dollars cent euro
milliseconds seconds minutes hours days millisekunden sekunden minuten stunden
hourly daily nightly weekly monthly stündlich täglich wöchentlich monatlich
monday tuesday wednesday thursday friday saturday sunday
montag dienstag mittwoch donnerstag freitag samstag sonntag
english german englisch deutsch
"""
