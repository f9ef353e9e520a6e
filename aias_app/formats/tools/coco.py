"""COCO's JSON: polygons, run-length masks and keypoints, for many images in one file."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import orjson

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import saving
from aias_app.formats.outgoing import Outgoing, described, landmarks_of
from aias_app.formats.pictures import runs
from aias_app.formats.pictures.finding import image_name
from aias_app.formats.records import NO_POINTS, Entry, RawCurve
from aias_app.formats.tools.drawing import Drawing, canvas, coordinates

# Coordinates count from the corner of the first pixel.
_CORNER = 0.5
_LANDMARKS, _VISIBLE = "landmarks", 2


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
        drawing.add_mask(owner, label, runs.decoded(shape))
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


def write(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """A category for each structure, and one with the landmarks as keypoints.

    An open curve is a polygon too, so that a network can learn it, and its attributes say so.
    """
    numbers = {name: k for k, name in enumerate(outgoing.structures, 1)}
    categories: list[dict] = [{"id": k, "name": name} for name, k in numbers.items()]
    if outgoing.landmarks:
        keypoints = {"keypoints": outgoing.landmarks, "skeleton": []}
        categories.append({"id": len(numbers) + 1, "name": _LANDMARKS, **keypoints})
    images: dict[Path | str, dict] = {}
    annotations: list[dict] = []
    for specimen in specimens:
        image, header = outgoing.images.get(specimen.name), outgoing.header(specimen)
        if (key := image or specimen.name) not in images:
            written = outgoing.reference(specimen, path.parent) or specimen.name
            size = dict(zip(("width", "height"), header.size, strict=True)) if header else {}
            images[key] = {"id": len(images) + 1, "file_name": written, **size}
        own = [
            _polygon(curve.points, {**described(specimen), "closed": curve.closed})
            | {"category_id": numbers[name]}
            for name, curve in specimen.curves.items()
        ]
        if placed := landmarks_of(specimen):
            own.append(_keypoints(placed, outgoing.landmarks, described(specimen)))
            own[-1]["category_id"] = len(categories)
        for annotation in own:
            ids = {"id": len(annotations) + 1, "image_id": images[key]["id"], "iscrowd": 0}
            annotations.append(ids | annotation)
    document = {"info": {}, "images": [*images.values()], "categories": categories}
    with saving.atomic(path) as draft:
        text = orjson.dumps(
            {**document, "annotations": annotations}, option=orjson.OPT_SERIALIZE_NUMPY
        )
        draft.write_bytes(text)


def _box(points: Array) -> Array:
    return np.concatenate([points.min(0), np.ptp(points, axis=0)])


def _polygon(points: Array, attributes: dict) -> dict:
    x, y = (points := points + _CORNER).T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    shape = {"segmentation": [points.ravel()], "area": area, "bbox": _box(points)}
    return {**shape, "attributes": attributes}


def _keypoints(placed: dict, names: Sequence[str], attributes: dict) -> dict:
    rows = [(*np.add(placed[n], _CORNER), _VISIBLE) if n in placed else (0, 0, 0) for n in names]
    box = _box(np.add(list(placed.values()), _CORNER))
    points = {"keypoints": [value for row in rows for value in row], "num_keypoints": len(placed)}
    return {
        **points,
        "segmentation": [],
        "area": box[2:].prod(),
        "bbox": box,
        "attributes": attributes,
    }
