"""Subject, side and visit from names and folders, by a pattern such as {subject}_{visit}_{side}."""

import re
from collections import Counter
from collections.abc import Sequence

from aias_app.curves.curve import Identity
from aias_app.errors import InputError
from aias_app.formats import cells

FIELDS = ("subject", "side", "visit")

_PIECE = re.compile(r"\{(\w*)(?::([1-9]\d?))?\}|\*+|.", re.DOTALL)
_WORD = re.compile(r"([_\-. ]+)")
_VISIT = re.compile(r"(?i)(v|t|m|y|visit|month|year|week|ses|tp|fu)\d+|\d+(m|y|w|mo)|baseline|bl")
_SAMPLE = 2_000


class NamePattern:
    """{subject}, {side} and {visit} take their field, and {subject:4} that many letters of it.

    * passes over anything and ? over one letter. Each / reaches one folder up from the file.
    Letter case does not count.
    """

    def __init__(self, text: str) -> None:
        pieces = list(_PIECE.finditer(text.strip().replace("\\", "/")))
        fields = [piece[1].lower() for piece in pieces if piece[1] is not None]
        if unknown := [name for name in fields if name not in FIELDS]:
            raise InputError(f"{{{unknown[0]}}} is none of {{subject}}, {{side}} and {{visit}}.")
        if not fields:
            raise InputError("Put {subject}, {side} or {visit} where it stands in the names.")
        if len(set(fields)) < len(fields):
            raise InputError("Each field may stand only once. Put * for a repeat.")
        self._folders = sum(piece[0] == "/" for piece in pieces)
        self._regex = re.compile(_expression(pieces), re.IGNORECASE)

    def read(self, place: Sequence[str]) -> Identity | None:
        """What a name tells, which comes last in `place`, after its folders."""
        if not (found := self._regex.fullmatch("/".join(place[-1 - self._folders :]))):
            return None
        told = {field: text.strip() for field, text in found.groupdict().items()}
        side = cells.side(told.get("side", ""))
        return Identity(told.get("subject", ""), side, told.get("visit", ""))


def guesses(places: Sequence[Sequence[str]]) -> list[str]:
    """Patterns that may suit these names and their folders, the likeliest first."""
    sample = places[:_SAMPLE]
    found = []
    for depth in (3, 2):
        levels = [[each[-k] for each in sample if len(each) >= depth] for k in range(depth, 1, -1)]
        if all(len(set(level)) > 1 for level in levels):
            found.append("/".join([*_fields_of(levels), "*"]))
    split = [_WORD.split(each[-1]) for each in sample]
    if split:
        joints = Counter(tuple(words[1::2]) for words in split).most_common(1)[0][0]
        columns = list(zip(*(w[::2] for w in split if tuple(w[1::2]) == joints), strict=True))
        pairs = zip(_fields_of(columns), [*joints, ""], strict=True)
        found.append("".join(field + joint for field, joint in pairs))
    usual = ["{subject}_{visit}", "{subject}_{visit}_{side}", "{subject}/{visit}/*", "{subject}/*"]
    fitting = (each for each in found if "{" in each)
    return list(dict.fromkeys([*fitting, *usual]))


def _fields_of(columns: Sequence[Sequence[str]]) -> list[str]:
    """The subject is in the column with most values, and the visit in the next that varies."""
    fields = ["*"] * len(columns)
    values = [set(column) for column in columns]
    for field, suits in (("side", cells.side), ("visit", _VISIT.fullmatch)):
        free = (k for k, own in enumerate(values) if fields[k] == "*" and all(map(suits, own)))
        if (place := next(free, None)) is not None and (field == "side" or len(columns) > 1):
            fields[place] = f"{{{field}}}"
    varied = sorted(range(len(columns)), key=lambda k: -len(values[k]))
    for field in ("{subject}", "{visit}"):
        free = (k for k in varied if fields[k] == "*" and len(values[k]) > (field == "{visit}"))
        if field not in fields and (place := next(free, None)) is not None:
            fields[place] = field
    return fields


def _expression(pieces: Sequence[re.Match[str]]) -> str:
    """Each open stretch but the last keeps its first fit, or a misfit would try them all."""
    stretches = [""]
    for part in map(_translated, pieces):
        if part.removesuffix(")").endswith(("]*?", "]+?")):
            stretches.append("")
        stretches[-1] += part
    return "".join(f"(?>{each})" for each in stretches[:-1]) + stretches[-1]


def _translated(piece: re.Match[str]) -> str:
    field, width = piece[1] and piece[1].lower(), piece[2]
    if field == "side":
        return "(?P<side>left|right|l|r)"
    if field:
        return f"(?P<{field}>[^/]{{{width}}})" if width else f"(?P<{field}>[^/]+?)"
    return {"*": "[^/]*?", "?": "[^/]"}.get(piece[0][0], re.escape(piece[0]))
