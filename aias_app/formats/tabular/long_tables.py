"""A table with a point in each row: which columns tell its curves apart, and the curves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Identity
from aias_app.errors import InputError
from aias_app.formats import cells, limits
from aias_app.formats.numerals import run_starts
from aias_app.formats.records import (
    NO_IDS,
    NO_POINTS,
    Entry,
    Ignored,
    NotPlanarError,
    Question,
    RawCurve,
    Skipped,
)
from aias_app.formats.tabular.blocks import curve_starts
from aias_app.formats.tabular.columns import Columns, read_columns
from aias_app.formats.tabular.headings import ID_COLUMNS, find_column
from aias_app.formats.tabular.sheet import Row, Sheet
from aias_app.words import listed

_ORDER_COLUMNS = ("mark", "point", "pointid", "pointindex", "vertex", "vertexindex", "order")
_STRUCTURE_COLUMNS = ("structure", "part", "bone", "label", "side")
_IDENTITY_COLUMNS = {"subject": ("subject", "subjectid"), "side": ("side",), "visit": ("visit",)}
_SAMPLE_ROWS = 2000
_FEWEST_POINTS = 3


def read(
    path: Path, sheet: Sheet, header: Row, coordinates: Sequence[int], ids: str | None
) -> Iterator[Entry]:
    """`ids` names the columns that tell the curves apart, with commas between them."""
    if len(header.cells) == 2:
        yield from grouped(path, read_columns(sheet, header, coordinates), [])
        return
    names = header.cells
    order, depth = find_column(names, _ORDER_COLUMNS), find_column(names, ("z",))
    numbers = [*coordinates, *(k for k in (depth, order) if k is not None)]
    runs = _steady_columns(sheet, header, [k for k in range(len(names)) if k not in numbers])
    keys = _given_columns(names, ids) if ids else _id_column(names, runs)
    part = find_column([n * (k not in keys) for k, n in enumerate(names)], _STRUCTURE_COLUMNS)
    parts = [] if part is None else [part]
    found = {role: find_column(names, known) for role, known in _IDENTITY_COLUMNS.items()}
    whose = {role: k for role, k in found.items() if k is not None and k not in (*parts, *numbers)}
    others = [] if ids else [k for k in runs if k not in (*keys, *parts)]
    places = list(dict.fromkeys([*keys, *parts, *others, *whose.values()]))
    table = read_columns(sheet, header, numbers, places)
    texts = dict(zip(places, table.texts, strict=True))
    if "side" in whose:
        meant = {text: cells.side(text) or "" for text in set(texts[whose["side"]])}
        if odd := sorted(text for text, side in meant.items() if text and not side):
            yield Ignored(path, f"its column of sides, where {odd[0][:40]} is not left or right")
            del whose["side"]
        elif len(set(meant.values())) < len(meant):  # in several spellings
            texts[whose["side"]] = np.array([meant[text] for text in texts[whose["side"]]], object)
    sides = [whose["side"]] if "side" in whose else []
    keys = [k for k in keys if ids or not counts_points(texts[k])]
    numbering = None if order is None else table.numbers[:, -1]
    for place in others:
        known = [*(_filled(texts[k]) for k in keys), *(texts[k] for k in parts + sides)]
        if _divides(texts[place], known, numbering):
            yield _question(path, [names[k] for k in keys], names[place])
            keys.append(place)
            break
    roles = {"name": _joined([texts[k] for k in keys])} if keys else {}
    roles |= {role: texts[k] for role, k in {"structure": part, **whose}.items() if k is not None}
    if len(keys) == 2 and keys[1] == whose.get("visit"):
        roles.setdefault("subject", texts[keys[0]])
    table = replace(table, texts=list(roles.values()))
    traces = list(grouped(path, table, list(roles), order is not None, depth is not None))
    traces = _with_free_points(traces) if parts else traces
    # ImageJ's Label, or an image's name, on every row of a file with one curve.
    is_tag = keys and cells.column_key(names[keys[0]]) in ("label", "image")
    if is_tag and len(traces) == 1 and isinstance(traces[0], RawCurve):
        traces[0].image, traces[0].name = traces[0].name, ""
    yield from traces


def _with_free_points(entries: list[Entry]) -> list[Entry]:
    """A structure that is always one row is a free point, unless its name looks like a slip."""
    traces = [entry for entry in entries if isinstance(entry, RawCurve)]
    curves = {cells.column_key(name) for name in {t.structure for t in traces if len(t.points) > 1}}
    points = [t for t in traces if len(t.points) == 1 and t.structure]
    points = [t for t in points if cells.column_key(t.structure) not in curves]
    gone = set(map(id, points))
    kept = [entry for entry in entries if id(entry) not in gone]
    owners = {(t.name, t.identity): t for t in reversed(traces) if id(t) not in gone}
    for point in points:
        if (key := (point.name, point.identity)) not in owners:
            kept.append(owners.setdefault(key, replace(point, points=NO_POINTS, structure="")))
        owner, (x, y) = owners[key], point.points[0].tolist()
        owner.free = owner.landmarks = {**owner.landmarks, point.structure: (x, y)}
    return kept


def _steady_columns(sheet: Sheet, header: Row, places: Sequence[int]) -> dict[int, int]:
    """The columns whose values come in runs as long as a curve, with their runs in a sample."""
    rows = [row.cells for row in islice(sheet.below(header), _SAMPLE_ROWS)] if places else []
    steady = {}
    for place in places:
        values = [row[place] for row in rows if len(row) > place and row[place]]
        if 0 < _FEWEST_POINTS * (runs := len(run_starts(np.array(values, object)))) <= len(rows):
            steady[place] = runs
    return steady


def _given_columns(names: Sequence[str], ids: str) -> list[int]:
    places = []
    for column in [ids] if ids in names else ids.split(","):
        if (place := find_column(names, [cells.column_key(column)])) is not None:
            places.append(place)
        elif column != NO_IDS:
            raise InputError(f"has no column {column}, only {listed(names, 12)}")
    return places


def _id_column(names: Sequence[str], runs: dict[int, int]) -> list[int]:
    """A column named id may number the points, beside another that names the curves."""
    place = find_column(names, ID_COLUMNS)
    if place is not None and place not in runs:
        changing = [name * (runs.get(k, 0) > 1) for k, name in enumerate(names)]
        place = next(k for k in (find_column(changing, ID_COLUMNS), place) if k is not None)
    return [] if place is None else [place]


def _divides(column: np.ndarray, known: Sequence[np.ndarray], numbering: np.ndarray | None) -> bool:
    """Whether the column, such as a visit, makes several curves of what the known ones call one."""
    if not column[0]:
        return False
    column = _filled(column)
    starts = np.unique(np.concatenate([run_starts(each) for each in (column, *known)]))
    finer = list(zip(*(each[starts] for each in (column, *known)), strict=True))
    coarser = [key[1:] for key in finer]
    if len(set(finer)) < len(finer) or len(set(coarser)) == len(finer):
        return False
    if numbering is None:
        return _FEWEST_POINTS * len(starts) <= len(column)
    return len(set(zip(coarser, numbering[starts], strict=True))) < len(finer)


def _question(path: Path, known: Sequence[str], column: str) -> Question:
    """Beside known IDs, no guess is safe: the column may name stretches of one curve."""
    answer, alone = ",".join([*known, column]), ",".join(known)
    choices: dict[str | int, str] = {
        answer: f"Yes: {' and '.join([*known, column])}",
        alone or NO_IDS: f"No: {alone} alone" if known else "No: one curve",
    }
    text = f"Does the column {column} of {path.name} tell its curves apart?"
    return Question("ids", text, choices, answer, required=bool(known), guessed=True)


def _filled(column: np.ndarray) -> np.ndarray:
    """Spreadsheets often name a curve on its first row alone."""
    starts = run_starts(column)
    sources = np.maximum.accumulate(starts * (column[starts] != ""))
    return np.repeat(column[sources], np.diff(starts, append=len(column)))


def _joined(columns: Sequence[np.ndarray]) -> np.ndarray:
    """One column of IDs, such as hip7_2 from a subject and a visit."""
    if len(columns) == 1:
        return columns[0]
    columns = [_filled(column) for column in columns]
    starts = np.unique(np.concatenate([run_starts(column) for column in columns]))
    names = np.array(["_".join(column[k] for column in columns) for k in starts], object)
    return np.repeat(names, np.diff(starts, append=len(columns[0])))


def grouped(
    path: Path, table: Columns, roles: Sequence[str], ordered: bool = False, has_z: bool = False
) -> Iterator[Entry]:
    """A curve for each value of the text columns. If `ordered`, the last number sorts the rows."""
    if not len(table.lines):
        raise InputError("has no points")
    texts = dict(zip(roles, table.texts, strict=True))
    if "name" in texts and counts_points(texts["name"]):
        del texts["name"]
    is_sound = bool(np.isfinite(table.numbers).all() or np.isfinite(table.numbers[:, :2]).all())
    groups = _groups(texts, len(table.lines))
    if len(groups) == 1 and is_sound and not ordered:
        groups = _blocks(path, table, *groups)
    limits.check(len(groups), limits.CURVES, "curves")
    is_sorted = not ordered or _are_sorted(table.numbers[:, -1], groups)
    whose = [role for role in _IDENTITY_COLUMNS if role in texts]
    parts: dict[str, int] = {}
    for (name, structure, _), runs in groups.items():
        rows = slice(*runs[0]) if len(runs) == 1 else np.concatenate([np.arange(*r) for r in runs])
        numbers, lines = table.numbers[rows], table.lines[rows]
        if has_z and (np.abs(numbers[:, 2] - numbers[0, 2]) > 0).any():
            raise NotPlanarError
        if not is_sorted and not (numbers[1:, -1] > numbers[:-1, -1]).all():
            order = np.argsort(numbers[:, -1], kind="stable")
            if (np.diff(numbers[order, -1]) == 0).any():
                cause = f"curve {name or path.stem} has two points of the same number"
                yield Skipped(path, cause, int(lines[0]))
                continue
            if np.isfinite(numbers[:, -1]).all():
                numbers, lines = numbers[order], lines[order]
        points = numbers[:, :2]
        if not (is_sound or np.isfinite(points).all()):
            line = int(lines[np.isfinite(points).all(1).argmin()])
            yield Skipped(path, f"curve {name or path.stem} has no finite number for x or y", line)
            continue
        parts[name] = parts.get(name, 0) + 1
        trace = RawCurve(path, points, name, int(lines[0]), None, structure, parts[name])
        if stated := {role: texts[role][runs[0][0]] for role in whose}:
            side = cells.side(stated.get("side", ""))
            trace.identity = Identity(stated.get("subject", ""), side, stated.get("visit", ""))
        yield trace


_Groups = dict[tuple[str, ...], list[tuple[int, int]]]  # runs of rows, by name, structure and side


def _groups(texts: dict[str, np.ndarray], count: int) -> _Groups:
    keys = {role: texts[role] for role in ("name", "structure", "side") if role in texts}
    if not keys:
        return {("", "", ""): [(0, count)]}
    starts = np.unique(np.concatenate([run_starts(column) for column in keys.values()]))
    blank = np.full(len(starts), "", object)
    name, structure, side = (
        keys[role][starts] if role in keys else blank for role in ("name", "structure", "side")
    )
    values = [_filled(name).tolist(), structure.tolist(), _filled(side).tolist()]
    groups: _Groups = {}
    for key, run in zip(
        zip(*values, strict=True), pairwise([*starts.tolist(), count]), strict=True
    ):
        runs = groups.setdefault(key, [])
        runs.append((runs.pop()[0], run[1]) if runs and runs[-1][1] == run[0] else run)
    return groups


def _are_sorted(numbering: np.ndarray, groups: _Groups) -> bool:
    """Whether each curve is one run of rows, and the numbers fall only where one begins."""
    falls = np.flatnonzero(~(numbering[1:] > numbering[:-1])) + 1
    starts = {runs[0][0] for runs in groups.values() if len(runs) == 1}
    return len(starts) == len(groups) and starts.issuperset(falls.tolist())


def _blocks(path: Path, table: Columns, key: tuple[str, ...]) -> _Groups:
    """The curves that empty rows or repeated headers part."""
    runs = list(pairwise([*curve_starts(table.numbers[:, :2], table.lines), len(table.lines)]))
    if len(runs) == 1:
        return {key: runs}
    return {(f"{key[0] or path.stem}_{k}", *key[1:]): [run] for k, run in enumerate(runs, 1)}


def counts_points(column: np.ndarray) -> bool:
    """Whether a column only numbers the rows."""
    return (
        len(column) >= _FEWEST_POINTS
        and column[0] != column[1] != column[2]
        and all(
            text.isdecimal() and len(text) < 12 and int(text) - k == int(column[0])
            for k, text in enumerate(column)
        )
    )
