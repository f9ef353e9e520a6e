"""CVAT's XML for images: polygons, polylines, points, skeletons and masks."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import numpy as np

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import files, limits
from aias_app.formats.pictures.finding import image_name
from aias_app.formats.records import NO_POINTS, Entry, NotCurvesError, RawCurve, ReadOptions
from aias_app.formats.tools.drawing import Drawing, canvas, coordinates

# Coordinates count from the corner of the first pixel.
_CORNER = 0.5


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    files.check_size(path)
    data = path.read_bytes()
    if b"<annotations" not in data[:4096] or b"<!ENTITY" in data:
        raise NotCurvesError("is no CVAT file")
    with files.decoding("CVAT file"):
        root = ElementTree.fromstring(data)
        if root.find("track") is not None:
            raise InputError("holds the tracks of a video: export it as CVAT for images")
        for number, image in enumerate(root.iterfind("image")):
            written = image.get("name", "")
            name = image_name(Path(PureWindowsPath(written).name))
            blank = RawCurve(path, NO_POINTS, name, group=str(number), image=written, unit="px")
            blank.canvas = canvas(image.get("width"), image.get("height"))
            drawing = Drawing(blank)
            for shape in image:
                _add(drawing, shape)
            yield from drawing.entries()


def _add(drawing: Drawing, shape: ElementTree.Element) -> None:
    attributes = {each.get("name"): each.text for each in shape.iterfind("attribute")}
    owner, label = drawing.owner(shape.get("group_id"), attributes), shape.get("label", "").strip()
    if shape.tag in ("polygon", "polyline"):
        drawing.add_curve(owner, label, _points(shape), shape.tag == "polygon")
    elif shape.tag in ("points", "skeleton"):
        for part in shape.iter("points"):
            for point in _points(part) if part.get("outside") != "1" else ():
                drawing.add_point(owner, part.get("label", "").strip(), point)
    elif shape.tag == "mask":
        left, top, width, height = (
            int(shape.attrib[k]) for k in ("left", "top", "width", "height")
        )
        runs = [int(run) for run in shape.attrib["rle"].split(",")]
        limits.check(sum(runs), limits.IMAGE_PIXELS, "pixels")
        mask = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(height, width)
        drawing.add_cropped_mask(owner, label, mask, left, top)
    elif shape.tag != "tag":
        drawing.ignore(f"shape {label} is a {shape.tag}, not a curve")


def _points(shape: ElementTree.Element) -> Array:
    return coordinates([pair.split(",") for pair in shape.attrib["points"].split(";")]) - _CORNER
