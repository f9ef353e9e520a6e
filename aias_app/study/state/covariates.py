"""What is known about subjects, visits and hips, beside their shape."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from aias_app.curves.curve import Identity
from aias_app.formats import cells


class Holder(NamedTuple):
    """Whom a value is about: one specimen, or all that have those fields that are not empty."""

    specimen: str = ""
    subject: str = ""
    side: str = ""
    visit: str = ""
    film: str = ""


Covariate = Mapping[Holder, str]

KEYS = ("subject", "visit")  # an attached table knows them better than the IDs do


def holders(name: str, film: str | None, identity: Identity) -> list[Holder]:
    """All whose values apply to a specimen, the most particular first."""
    subject, side, visit = identity.subject, identity.side or "", identity.visit
    found = [Holder(name)]
    if film:
        found += Holder(side=side, film=film), Holder(film=film)
    if subject:
        wider = (side, visit), (side, ""), ("", visit), ("", "")
        found += (Holder("", subject, *rest) for rest in wider)
    return found


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """For each text, the commonest of those that differ only by letter case or a full stop."""
    counts, usual = Counter(texts), dict[str, str]()
    # In the genotypes AA, Aa and aa, the case is the value.
    genotypes = all(len(text) == 2 and len(set(text.casefold())) == 1 for text in counts if text)
    return {
        text: text if genotypes else usual.setdefault(cells.folded(text).removesuffix("."), text)
        for text, _ in counts.most_common()
    }
