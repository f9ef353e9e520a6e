"""Masks in pictures: each label is a structure, and each of its regions an outline."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.pictures.images import read_picture
from aias_app.formats.pictures.regions import labels_of
from aias_app.formats.records import NO_POINTS, Entry, RawCurve, ReadOptions
from aias_app.formats.tools.drawing import Drawing

PICTURES: dict[str | int, str] = {"masks": "Masks, to outline", "images": "Images, to trace on"}


def is_mask(path: Path) -> bool:
    try:
        return bool(_labels(path))
    except (InputError, OSError) as error:
        return "pages" in str(error)  # which is then said when it is read


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """An image that is no mask gives nothing."""
    files.check_size(path)
    if (labels := _labels(path)) is not None:
        yield from outlined(RawCurve(path, NO_POINTS), labels)


def outlined(blank: RawCurve, labels: Mapping[str, np.ndarray]) -> Iterator[Entry]:
    if not labels:
        raise InputError("is a blank mask")
    height, width = next(iter(labels.values())).shape
    blank.unit, blank.canvas = "px", (width, height)
    drawing = Drawing(blank)
    for label, mask in labels.items():
        drawing.add_mask(blank, label, mask)
    return drawing.entries()


def _labels(path: Path) -> dict[str, np.ndarray] | None:
    return labels_of(read_picture(path, as_mask=True), path.suffix.lower() in (".jpg", ".jpeg"))
