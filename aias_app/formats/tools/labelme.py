"""LabelMe's JSON: a polygon is closed, a line strip is open, and a point is a landmark."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.curves.curve import Array, Curve, Point
from aias_app.errors import InputError
from aias_app.formats import files, saving
from aias_app.formats.pictures.images import readable_header
from aias_app.formats.records import Entry, Ignored, NotCurvesError, RawCurve, ReadOptions, Skipped

_CLOSED = {"polygon": True, "linestrip": False}


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    try:
        document = json.loads(files.read_text(path))
    except ValueError as error:
        raise InputError(f"is not valid JSON ({error})") from error
    except RecursionError as error:
        raise InputError("is nested too deeply to be a LabelMe file") from error
    if not isinstance(document, dict) or not isinstance(document.get("shapes"), list):
        raise NotCurvesError("is no LabelMe file: it lists no shapes")
    image = str(document.get("imagePath") or "")
    traces: list[tuple[str, RawCurve]] = []
    landmarks: dict[str, dict[str, Point]] = {}
    for place, shape in enumerate(document["shapes"], 1):
        points = _points(shape)
        if points is None:
            yield Skipped(path, f"shape {place} has no list of x, y points")
            continue
        label = str(shape.get("label") or "").strip()
        kind, group = str(shape.get("shape_type") or "polygon"), str(shape.get("group_id"))
        if kind in _CLOSED:
            trace = RawCurve(path, points, closed=_CLOSED[kind], image=image, unit="px")
            trace.number = len(traces) + 1
            trace.structure = label or str(trace.number)
            traces.append((group, trace))
        elif kind == "point" and len(points) == 1 and np.isfinite(points).all():
            placed = landmarks.setdefault(group, {})
            name = label if label and label not in placed else f"{label}_{place}".lstrip("_")
            placed[name] = (points[0, 0].item(), points[0, 1].item())
        else:
            yield Ignored(path, f"shape {label or place} is a {kind}, not a curve")
    for group, placed in landmarks.items():
        grouped = [trace for own, trace in traces if own == group != "None"]
        for trace in grouped or [trace for _, trace in traces]:
            trace.landmarks = {**placed, **trace.landmarks}
    if not traces:
        yield Ignored(path, "has no polygon or line strip")
    yield from (trace for _, trace in traces)


def _points(shape: Any) -> Array | None:
    with suppress(TypeError, ValueError, KeyError, IndexError, OverflowError):
        points = np.array(shape["points"], dtype=float)
        if points.ndim == 2 and points.shape[1] == 2:
            return points
    return None


def write(path: Path, curve: Curve, image: Path | None) -> None:
    header = readable_header(image)
    width, height = header.size if header else (None, None)
    shapes = [_shape("outline", "polygon" if curve.closed else "linestrip", curve.points)]
    shapes += [_shape(name, "point", np.array([at])) for name, at in curve.landmarks.items()]
    document: dict[str, object] = {
        "version": "5.0.1",
        "flags": {},
        "shapes": shapes,
        "imagePath": files.path_from(path.parent, image) if image else "",
        "imageData": None,
        "imageHeight": height,
        "imageWidth": width,
    }
    saving.write_text(path, json.dumps(document))


def _shape(label: str, kind: str, points: Array) -> dict[str, object]:
    shape = {"label": label, "points": points.tolist(), "shape_type": kind}
    return {**shape, "group_id": None, "flags": {}}
