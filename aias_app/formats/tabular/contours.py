"""Writing specimens as tables of points. A closed curve repeats its first point."""

from collections.abc import Sequence
from pathlib import Path

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Identity
from aias_app.formats.outgoing import Outgoing
from aias_app.formats.tabular import tables


def write_contours(path: Path, specimen: Configuration, several: bool, unit: str = "") -> None:
    """`x,y`, or `structure,x,y` for a protocol of `several` structures."""
    walks = {name: polyline.path(c.points, c.closed) for name, c in specimen.curves.items()}
    if several:
        tables.write_structures(path, walks, unit)
    else:
        tables.write_points(path, next(iter(walks.values())), unit)


def write_one(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    write_contours(path, specimens[0], outgoing.has_several, _unit(specimens))


def write_all(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """`curve,point,x,y`, with a column for each of subject, side, visit and structure in use."""
    whose = [key for key in vars(Identity()) if any(vars(s.identity)[key] for s in specimens)]
    parts = [(each, name, curve) for each in specimens for name, curve in each.curves.items()]
    whole = (
        (s.name, *(vars(s.identity)[key] or "" for key in whose), name) for s, name, _ in parts
    )
    keys = whole if outgoing.has_several else (key[:-1] for key in whole)
    header = ["curve", *whose, *["structure"] * outgoing.has_several, "point"]
    walks = (polyline.path(curve.points, curve.closed) for *_, curve in parts)
    tables.write_long(path, header, keys, walks, _unit(specimens))


def _unit(specimens: Sequence[Configuration]) -> str:
    """The unit of the coordinates themselves, where that is a length."""
    return "mm" if all((each.unit, each.spacing) == ("mm", (1, 1)) for each in specimens) else ""
