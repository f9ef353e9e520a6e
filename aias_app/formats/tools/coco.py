"""COCO's JSON: polygons, run-length masks and keypoints, for many images in one file."""

import warnings
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import limits
from aias_app.formats.pictures.images import image_name
from aias_app.formats.records import NO_POINTS, Entry, RawCurve
from aias_app.formats.tools.drawing import Drawing, canvas, coordinates

# Coordinates count from the corner of the first pixel.
_CORNER = 0.5


def read(path: Path, document: dict[str, Any]) -> Iterator[Entry]:
    categories = {each["id"]: each for each in document.get("categories", ())}
    drawings = {}
    for image in document["images"]:
        written = str(image["file_name"])
        name = image_name(Path(PureWindowsPath(written).name))
        blank = RawCurve(path, NO_POINTS, name, group=str(image["id"]), image=written, unit="px")
        blank.canvas = canvas(image.get("width"), image.get("height"))
        drawings[image["id"]] = Drawing(blank)
    for place, annotation in enumerate(document["annotations"], 1):
        if annotation["image_id"] not in drawings:
            raise InputError(f"annotation {place} is of an image that is not listed")
        category = categories.get(annotation["category_id"], {"name": annotation["category_id"]})
        _add(drawings[annotation["image_id"]], annotation, category)
    for drawing in drawings.values():
        yield from drawing.entries()


def _add(drawing: Drawing, annotation: dict[str, Any], category: dict[str, Any]) -> None:
    attributes, label = annotation.get("attributes") or {}, str(category["name"]).strip()
    shape, keypoints = annotation.get("segmentation"), annotation.get("keypoints") or []
    owner = drawing.owner(annotation.get("group_id"), attributes)
    if isinstance(shape, dict):
        drawing.add_mask(owner, label, _mask(shape))
    elif shape:
        closed = not isinstance(attributes, dict) or attributes.get("closed") is not False
        for ring in shape:
            drawing.add_curve(owner, label, coordinates(ring) - _CORNER, closed)
    elif keypoints:  # each such annotation is an individual
        owner.group = owner.group or f"annotation {annotation.get('id')}"
    else:
        drawing.ignore(f"shape {label} is a box, not a curve")
    names = category.get("keypoints") or []
    for k, point in enumerate(coordinates(keypoints, 3)):
        if point[2]:
            drawing.add_point(
                owner, str(names[k] if k < len(names) else k + 1), point[:2] - _CORNER
            )


def _mask(runs: dict[str, Any]) -> np.ndarray:
    from pycocotools import mask

    height, width = map(int, runs["size"])
    limits.check(abs(height * width), limits.IMAGE_PIXELS, "pixels")
    if isinstance(runs["counts"], list):
        runs = mask.frPyObjects(runs, height, width)
    with warnings.catch_warnings(action="ignore"):
        return mask.decode(runs) > 0
