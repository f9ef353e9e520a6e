"""Many tools share the suffixes of JSON and of text, so these files are told apart by content."""

import re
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
_TABLES = ((napari.is_header, napari.read), (slicer.is_header, slicer.read_table))
_TELLTALE = re.compile("[Ll]abel|LABEL|[Aa]xis|AXIS")  # spares most tables a search for these
_TOP = 500  # characters


def read_json(path: Path, options: ReadOptions) -> Iterator[Entry]:
    document = files.read_json(path)
    for kind, lists, read in _JSON if isinstance(document, dict) else ():
        if all(isinstance(document.get(key), list) for key in lists):
            with files.decoding(kind):
                return iter(list(read(path, document)))
    raise NotCurvesError("is no file of LabelMe, COCO or 3D Slicer")


def read_text(path: Path, options: ReadOptions) -> Iterator[Entry]:
    text = files.read_text(path)
    if morphologika.BEGINNING.search(text, 0, _TOP):
        return morphologika.read(path, text)
    if yolo.is_labels(path, text):
        return yolo.read(path, text)
    sheet = Sheet(text)
    for is_header, read in _TABLES if _TELLTALE.search(text, 0, _TOP) else ():
        if header := sheet.find(is_header):
            return read(path, sheet, header)
    return curve_tables.read(path, [sheet], options)


def read_workbook(path: Path, options: ReadOptions) -> Iterator[Entry]:
    return curve_tables.read(path, read_sheets(path), options)
