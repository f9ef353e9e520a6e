"""LabelMe's JSON: a polygon is closed, a line strip is open, and a point is a landmark."""

import base64
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import limits, saving
from aias_app.formats.outgoing import Outgoing, described, landmarks_of
from aias_app.formats.records import NO_POINTS, Entry, RawCurve, Skipped
from aias_app.formats.tools.drawing import Drawing, canvas, coordinates

_CLOSED = {"polygon": True, "linestrip": False}


def read(path: Path, document: dict[str, Any]) -> Iterator[Entry]:
    blank = RawCurve(path, NO_POINTS, image=str(document.get("imagePath") or ""), unit="px")
    blank.canvas = canvas(document.get("imageWidth"), document.get("imageHeight"))
    blank.holds_image = bool(document.get("imageData"))
    drawing = Drawing(blank)
    for place, shape in enumerate(document["shapes"], 1):
        try:
            points = coordinates(shape.get("points") if isinstance(shape, dict) else None)
        except InputError:
            yield Skipped(path, f"shape {place} has no list of x, y points")
            continue
        label, kind = (
            str(shape.get("label") or "").strip(),
            str(shape.get("shape_type") or "polygon"),
        )
        owner = drawing.owner(shape.get("group_id"), document.get("attributes"))
        if kind in _CLOSED:
            drawing.add_curve(owner, label, points, _CLOSED[kind])
        elif kind == "point" and len(points) == 1:
            drawing.add_point(owner, label, points[0])
        elif kind == "mask" and shape.get("mask"):
            left, top = points.min(0).astype(int).tolist()
            drawing.add_cropped_mask(owner, label, _mask(shape["mask"]), left, top)
        else:
            drawing.ignore(f"shape {label or place} is a {kind}, not a curve")
    if not (drawing.curves or drawing.points):
        drawing.ignore("has no polygon or line strip")
    yield from drawing.entries()


def _mask(text: str) -> np.ndarray:
    import PIL.Image

    with PIL.Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"]) as picture:
        limits.check(picture.width * picture.height, limits.IMAGE_PIXELS, "pixels")
        return np.asarray(picture.convert("L")) > 0


def write(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    (specimen,) = specimens
    header = outgoing.header(specimen)
    width, height = header.size if header else (None, None)
    shapes = [
        _shape(name, "polygon" if curve.closed else "linestrip", curve.points)
        for name, curve in specimen.curves.items()
    ]
    shapes += [_shape(name, "point", np.array([at])) for name, at in landmarks_of(specimen).items()]
    # LabelMe keeps keys that it does not know. The file's name is the specimen's.
    attributes = {key: value for key, value in described(specimen).items() if key != "specimen"}
    document: dict[str, object] = {
        "version": "5.0.1",
        "flags": {},
        "shapes": shapes,
        "imagePath": outgoing.reference(specimen, path.parent),
        "imageData": None,
        "imageHeight": height,
        "imageWidth": width,
        "attributes": attributes,
    }
    saving.write_text(path, json.dumps(document))


def _shape(label: str, kind: str, points: Array) -> dict[str, object]:
    shape = {"label": label, "points": points.tolist(), "shape_type": kind}
    return {**shape, "group_id": None, "flags": {}}
