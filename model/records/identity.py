"""What makes two records the same lesson. For comparing only: stored text is never canonicalised."""

import re
from unicodedata import normalize


def canonical(text: str) -> str:
    """Returns the text in a form for comparing, with case, Unicode variants and white space folded."""
    # Case folding can undo normalisation and the reverse, hence Unicode's double pass.
    folded = normalize("NFKC", normalize("NFKD", normalize("NFD", text).casefold()).casefold())
    return " ".join(folded.split())


def for_search(text: str) -> str:
    """Returns the text without case or accents, so that "migracion" finds "Migración"."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", normalize("NFKD", text).casefold())


def hex_digest(data: bytes) -> str:
    from hashlib import sha256  # it loads OpenSSL, which the first frame can go without

    return sha256(data).hexdigest()


def content_hash(type_name: str, subject: str, insight: str) -> str:
    """Returns a hash that is equal for records that say the same, case and spacing aside."""
    form = "\n".join(map(canonical, (type_name, subject, insight)))
    return hex_digest(form.encode(errors="surrogatepass"))
