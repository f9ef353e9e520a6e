"""A specimen's ID, and the subject and side that it tells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aias_app.curves.curve import Identity
from aias_app.formats import cells, files
from aias_app.formats.records import RawCurve

_NOBODY = Identity()
_SIDE_WITHIN = re.compile(r"(?i)(.+_(?:left|right))(?:[_.](?:mask|seg|dcm|png|jpg))?")


def identity_in(name: str) -> Identity:
    """p7_left is the left side of p7. Other names tell nothing."""
    subject, _, ending = name.rpartition("_")
    if subject and (side := ending.lower()) in ("left", "right"):
        return Identity(subject, cells.side(side))
    return _NOBODY


def identity_of(trace: RawCurve, name: str) -> Identity:
    """What the file states, and else what the ID tells, with or without its additions."""
    told = identity_in(name)
    if told is _NOBODY and (found := _SIDE_WITHIN.fullmatch(trace.name or trace.file.stem)):
        told = identity_in(cells.composed(found[1]))
    if (stated := trace.identity) is None:
        return told
    subject = stated.subject or told.subject or name * bool(stated.side)
    return replace(stated, subject=subject, side=stated.side or told.side)


def name_all(traces: Sequence[RawCurve], by_structure: bool) -> list[str]:
    """Distinct IDs. Where names clash, the structure, file or folder that differs is added."""
    names = [_own_name(trace) for trace in traces]
    if len(set(names)) == len(names):
        return names
    for group in files.clashes(names) if by_structure else ():
        if len({traces[k].structure for k in group}) > 1:
            for k in group:
                names[k] = f"{names[k]}_{traces[k].structure}".removesuffix("_")
    for group in files.clashes(names):
        places = [_place(traces[k]) for k in group]
        if len(set(places)) == 1:
            places = [(traces[k].file.suffix[1:],) for k in group]
        for k, name in zip(group, files.told_apart(names[group[0]], places, "/"), strict=True):
            names[k] = name
    return files.distinct(map(cells.composed, names))


def _own_name(trace: RawCurve) -> str:
    return cells.composed(trace.name or trace.file.stem).strip()


def _place(trace: RawCurve) -> tuple[str, ...]:
    folder = Path(trace.file).parent.resolve().parts
    return (*folder, trace.file.stem) if trace.name else folder
