"""Many tools share the suffixes of JSON and of text, so these files are told apart by content."""

from collections.abc import Iterator
from pathlib import Path

from aias_app.formats import files
from aias_app.formats.records import Entry, NotCurvesError, ReadOptions
from aias_app.formats.tabular import curve_tables
from aias_app.formats.tabular.sheet import Sheet, read_sheets
from aias_app.formats.tools import coco, labelme, morphologika, napari, slicer, yolo

_JSON = (
    ("LabelMe file", ("shapes",), labelme.read),
    ("COCO file", ("images", "annotations"), coco.read),
    ("Slicer markup", ("markups",), slicer.read),
)


def read_json(path: Path, options: ReadOptions) -> Iterator[Entry]:
    document = files.read_json(path)
    for kind, lists, read in _JSON if isinstance(document, dict) else ():
        if all(isinstance(document.get(key), list) for key in lists):
            with files.decoding(kind):
                return iter(list(read(path, document)))
    raise NotCurvesError("is no file of LabelMe, COCO or 3D Slicer")


def read_text(path: Path, options: ReadOptions) -> Iterator[Entry]:
    text = files.read_text(path)
    start = text[:300].lstrip()
    if morphologika.BEGINNING.search(start):
        return morphologika.read(path, text)
    if napari.HEADER.match(start):
        return napari.read(path, Sheet(text))
    if slicer.TABLE_HEADER.match(start):
        return slicer.read_table(path, Sheet(text))
    if yolo.is_labels(path, text):
        return yolo.read(path, text)
    return curve_tables.read(path, [Sheet(text)], options)


def read_workbook(path: Path, options: ReadOptions) -> Iterator[Entry]:
    return curve_tables.read(path, read_sheets(path), options)
