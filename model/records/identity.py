"""What makes two records the same lesson. For comparing only: stored text is never canonicalised."""

from hashlib import sha256
from unicodedata import normalize


def canonical(text: str) -> str:
    # Case folding can undo normalisation and the reverse, hence Unicode's double pass.
    folded = normalize("NFKC", normalize("NFKD", normalize("NFD", text).casefold()).casefold())
    return " ".join(folded.split())


def content_hash(type_name: str, subject: str, insight: str) -> str:
    form = "\n".join(map(canonical, (type_name, subject, insight)))
    return sha256(form.encode(errors="surrogatepass")).hexdigest()
