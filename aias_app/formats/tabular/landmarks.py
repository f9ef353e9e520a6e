"""The landmarks table, `curve,landmark,x,y`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.formats import cells, files, limits
from aias_app.formats.records import NO_POINTS, RawCurve
from aias_app.formats.tabular.columns import Columns, read_columns
from aias_app.formats.tabular.curve_tables import LANDMARK_COLUMNS, coordinate_columns
from aias_app.formats.tabular.headings import ID_COLUMNS, find_column
from aias_app.formats.tabular.sheet import Sheet, read_sheets
from aias_app.formats.tabular.tables import write_table
from aias_app.words import listed

Landmarks = dict[str, dict[str, Point]]
HEADER = ("curve", "landmark", "x", "y")


def read_landmarks(path: Path) -> Landmarks:
    """Each curve's landmarks by name. A row with empty coordinates is a landmark not placed."""
    table: Landmarks = {}
    with files.naming(path):
        found = next(filter(None, map(_columns, read_sheets(Path(path)))), None)
        if found is None:
            raise InputError("needs the columns curve, landmark, x and y")
        curve = ""
        rows = zip(found.lines.tolist(), found.numbers.tolist(), *found.texts, strict=True)
        for line, (x, y), owner, name, x_text, y_text in rows:
            curve = owner or curve
            if cells.is_missing(x_text) and cells.is_missing(y_text):
                continue
            if not abs(x) + abs(y) < limits.COORDINATE:
                raise InputError(f"line {line} has no finite x and y ({x_text!r}, {y_text!r})")
            if not (curve and name):
                raise InputError(f"line {line} names no {'landmark' if curve else 'curve'}")
            if table.setdefault(curve, {}).setdefault(name, (x, y)) != (x, y):
                raise InputError(f"line {line} places landmark {name} of {curve} a second time")
    return _spelled_alike(table)


def _spelled_alike(table: Landmarks) -> Landmarks:
    """Tip, TIP and tip. are one landmark, under its commonest name, unless one curve has two."""
    uses = Counter(name for placed in table.values() for name in placed)
    keys = {name: cells.folded(name).rstrip(".") for name in uses}
    usual = {keys[name]: name for name, _ in reversed(uses.most_common())}
    for placed in table.values() if len(usual) < len(keys) else ():
        for key, count in Counter(keys[name] for name in placed).items():
            if count > 1:
                usual.pop(key, None)
    return {
        curve: {usual.get(keys[name], name): point for name, point in placed.items()}
        for curve, placed in table.items()
    }


def _columns(sheet: Sheet) -> Columns | None:
    if header := sheet.find(coordinate_columns):
        header = sheet.aligned(header)
        names, coordinates = header.cells, coordinate_columns(header.cells)
        landmark = find_column(names, (*LANDMARK_COLUMNS, "point", "mark", "label", "name"))
        curve = find_column([n * (k != landmark) for k, n in enumerate(names)], ID_COLUMNS)
        others = [k for k in range(len(names)) if k not in (curve, landmark, *coordinates)]
        if (curve is None) + (landmark is None) not in (0, len(others)) or len(coordinates) != 2:
            return None
        texts = [others.pop(0) if column is None else column for column in (curve, landmark)]
        return read_columns(sheet, header, coordinates, [*texts, *coordinates])
    top = sheet.find(lambda row: len(row) == 4 and all(map(cells.is_number, row[2:])))
    return read_columns(sheet, top, [2, 3], [0, 1, 2, 3], header=False) if top else None


def table_for(path: Path, names: Sequence[str], notes: list[str]) -> Landmarks:
    """The file's landmarks under these curves' names. IDs that match none are noted."""
    if not names:
        return {}
    table = read_landmarks(path)
    if not table:
        raise InputError(f"{path}: places no landmark")
    owners = match_ids(table, names)
    if not owners:
        raise InputError(f"{path}: no ID ({listed(list(table))}) is a curve's ({listed(names)})")
    if unmatched := [key for key in table if key not in owners]:
        notes.append(f"{Path(path).name}: no curve is named {listed(unmatched)}.")
    return {name: table[key] for key, name in owners.items()}


def match_ids(ids: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """The curve that each of a table's IDs means: the one of that name, or else the only one that
    differs just by letter case or a file's suffix. 007 is never 7."""
    ids, names = list(ids), set(names)
    matches = {key: key for key in ids if key in names}
    free: dict[str, list[str]] = {}
    for name in names - matches.keys():
        free.setdefault(cells.folded(name), []).append(name)
    for key in ids:
        stem, _, suffix = cells.folded(key).rpartition(".")
        for form in (cells.folded(key), stem if suffix.isalpha() else ""):
            if key not in matches and len(free.get(form, ())) == 1:
                matches[key] = free.pop(form)[0]
    return matches


def write_landmarks(path: Path, table: Mapping[str, Mapping[str, Point]]) -> None:
    rows = ((key, name, *at) for key, placed in table.items() for name, at in placed.items())
    write_table(path, HEADER, rows)


def point_sets(path: Path) -> list[RawCurve]:
    """The table as specimens of free points."""
    table = read_landmarks(path)
    limits.check(len(table), limits.CURVES, "specimens")
    return [RawCurve(path, NO_POINTS, name, landmarks=placed) for name, placed in table.items()]
