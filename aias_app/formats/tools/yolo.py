"""YOLO's labels: a class, then a polygon in shares of the image's width and height."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.pictures.finding import IMAGE_SUFFIXES
from aias_app.formats.records import NO_POINTS, SHARES, Entry, RawCurve
from aias_app.formats.tools.drawing import Drawing, coordinates

_SHARE = r" +(?:-?0(?:\.\d+)?|1(?:\.0\d*)?|-?\d(?:\.\d+)?e-\d+)"
_ROW = re.compile(rf"\d{{1,4}}(?:{_SHARE}{_SHARE}){{2,}}+ *")
_BOX = 5  # numbers in its row


def is_labels(path: Path, text: str) -> bool:
    """Equal rows under distinct numbers may be any table, so then the folder's name decides."""
    if path.suffix.lower() != ".txt":
        return False
    if not (rows := text.strip()):
        return "labels" in path.absolute().parts[-3:-1]
    if not _ROW.fullmatch(rows.partition("\n")[0]):
        return False
    lines = [line for line in rows.split("\n") if line.strip()]
    if not all(map(_ROW.fullmatch, lines)):
        return False
    lengths, classes = {len(line.split()) for line in lines}, {line.split()[0] for line in lines}
    is_table = len(lengths) == 1 and len(classes) == len(lines) > 1
    return not is_table or "labels" in path.absolute().parts[-3:-1]


def read(path: Path, text: str) -> Iterator[Entry]:
    blank = RawCurve(path, NO_POINTS, image=_image(path), unit=SHARES)
    drawing, names = Drawing(blank), _classes(path)
    for row in filter(None, map(str.split, text.split("\n"))):
        if len(row) == _BOX:
            drawing.ignore("holds a box, not a curve")
        else:
            label = names[int(row[0])] if int(row[0]) < len(names) else row[0]
            drawing.add_curve(blank, label, coordinates(row[1:]), True)
    if not text.strip():
        drawing.ignore("labels nothing")
    return drawing.entries()


def _image(path: Path) -> str:
    """labels/train/a.txt goes with images/train/a.png."""
    if path.absolute().parent.parent.name == "labels":
        for suffix in IMAGE_SUFFIXES:
            twin = f"../../images/{path.absolute().parent.name}/{path.stem}{suffix}"
            if (path.parent / twin).exists():
                return twin
    return ""


def _classes(path: Path) -> list[str]:
    for folder in path.absolute().parents[:2]:
        with suppress(OSError, InputError):
            return [name.strip() for name in files.read_text(folder / "classes.txt").splitlines()]
    return []
