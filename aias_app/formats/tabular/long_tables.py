"""A table with a point in each row: which columns tell its curves apart, and the curves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import cells, limits
from aias_app.formats.records import NO_IDS, Entry, Question, RawCurve, Skipped
from aias_app.formats.tabular.sheet import ID_COLUMNS, Columns, Row, Sheet, find_column, run_starts
from aias_app.words import listed

_ORDER_COLUMNS = ("mark", "point", "pointid", "pointindex", "vertex", "vertexindex", "order")
_STRUCTURE_COLUMNS = ("structure", "part", "bone", "label", "side")
_SAMPLE_ROWS = 2000
_FEWEST_POINTS = 3


def read(
    path: Path, sheet: Sheet, header: Row, coordinates: Sequence[int], ids: str | None
) -> Iterator[Entry]:
    """`ids` names the columns that tell the curves apart, with commas between them."""
    if len(header.cells) == 2:
        yield from grouped(path, sheet.columns(header, coordinates), [])
        return
    names = header.cells
    order, depth = find_column(names, _ORDER_COLUMNS), find_column(names, ("z",))
    numbers = [*coordinates, *(k for k in (depth, order) if k is not None)]
    runs = _steady_columns(sheet, header, [k for k in range(len(names)) if k not in numbers])
    keys = _given_columns(names, ids) if ids else _id_column(names, runs)
    part = find_column([n * (k not in keys) for k, n in enumerate(names)], _STRUCTURE_COLUMNS)
    parts = [] if part is None else [part]
    others = [] if ids else [k for k in runs if k not in (*keys, *parts)]
    table = sheet.columns(header, numbers, [*keys, *parts, *others])
    texts = dict(zip([*keys, *parts, *others], table.texts, strict=True))
    if depth is not None and (abs(np.diff(np.nan_to_num(table.numbers[:, 2]))) > 0).mean() > 0.5:
        raise InputError("holds 3-D points: only outlines in a plane can be read")
    keys = [k for k in keys if ids or not counts_points(texts[k])]
    numbering = None if order is None else table.numbers[:, -1]
    for place in others:
        known = [*(_filled(texts[k]) for k in keys), *(texts[k] for k in parts)]
        if _divides(texts[place], known, numbering):
            yield _question(path, [names[k] for k in keys], names[place])
            keys.append(place)
            break
    roles = ["name"] * bool(keys) + ["structure"] * len(parts)
    columns = [_joined([texts[k] for k in keys])] if keys else []
    table = replace(table, texts=columns + [texts[k] for k in parts])
    traces = list(grouped(path, table, roles, ordered=order is not None))
    # ImageJ's Label, or an image's name, on every row of a file with one curve.
    is_tag = keys and cells.column_key(names[keys[0]]) in ("label", "image")
    if is_tag and len(traces) == 1 and isinstance(traces[0], RawCurve):
        traces[0].image, traces[0].name = traces[0].name, ""
    yield from traces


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
    path: Path, table: Columns, roles: Sequence[str], ordered: bool = False
) -> Iterator[Entry]:
    """A curve for each value of the text columns. If `ordered`, the last number sorts the rows."""
    count = len(table.lines)
    if not count:
        raise InputError("has no points")
    groups: dict[tuple[str, str], list[tuple[int, int]]] = {("", ""): [(0, count)]}
    texts = dict(zip(roles, table.texts, strict=True))
    if "name" in texts and counts_points(texts["name"]):
        del texts["name"]
    elif "name" in texts:
        texts["name"] = _filled(texts["name"])
    if texts:
        groups = {}
        starts = sorted({k for column in texts.values() for k in run_starts(column).tolist()})
        for start, end in zip(starts, [*starts[1:], count], strict=True):
            name = texts["name"][start] if "name" in texts else ""
            structure = texts["structure"][start] if "structure" in texts else ""
            groups.setdefault((name, structure), []).append((start, end))
        limits.check(len(groups), limits.CURVES, "curves")
    parts: dict[str, int] = {}
    for (name, structure), runs in groups.items():
        rows = slice(*runs[0]) if len(runs) == 1 else np.concatenate([np.arange(*r) for r in runs])
        numbers, lines = table.numbers[rows], table.lines[rows]
        if ordered and not (numbers[1:, -1] > numbers[:-1, -1]).all():
            order = np.argsort(numbers[:, -1], kind="stable")
            if (np.diff(numbers[order, -1]) == 0).any():
                cause = f"curve {name or path.stem} has two points of the same number"
                yield Skipped(path, cause, int(lines[0]))
                continue
            if np.isfinite(numbers[:, -1]).all():
                numbers, lines = numbers[order], lines[order]
        points = numbers[:, :2]
        if not np.isfinite(points).all():
            line = int(lines[np.isfinite(points).all(1).argmin()])
            yield Skipped(path, f"curve {name or path.stem} has no finite number for x or y", line)
            continue
        parts[name] = parts.get(name, 0) + 1
        line = int(lines[0])
        yield RawCurve(path, points, name, line, structure=structure, number=parts[name])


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
