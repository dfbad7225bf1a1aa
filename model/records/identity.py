"""What makes two records the same lesson. For comparing only: stored text is never canonicalised."""

import re
from hashlib import sha256
from unicodedata import normalize


def canonical(text: str) -> str:
    # Case folding can undo normalisation and the reverse, hence Unicode's double pass.
    folded = normalize("NFKC", normalize("NFKD", normalize("NFD", text).casefold()).casefold())
    return " ".join(folded.split())


def for_search(text: str) -> str:
    """Without case or accents, so that "migracion" finds "Migración"."""
    return (
        text.lower() if text.isascii() else re.sub("[\u0300-\u036f]", "", normalize("NFKD", text).casefold())
    )


def content_hash(type_name: str, subject: str, insight: str) -> str:
    form = "\n".join(map(canonical, (type_name, subject, insight)))
    return sha256(form.encode(errors="surrogatepass")).hexdigest()
