"""Masks in pictures: each label is a structure, and each of its regions an outline."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.errors import InputError
from aias_app.formats import files, limits, saving
from aias_app.formats.outgoing import Outgoing, described
from aias_app.formats.pictures import runs
from aias_app.formats.pictures.images import readable_header
from aias_app.formats.pictures.plain import read_picture
from aias_app.formats.pictures.regions import MOST_LABELS, labels_of
from aias_app.formats.records import NO_POINTS, Entry, RawCurve, ReadOptions
from aias_app.formats.tools.drawing import Drawing

PICTURES: dict[str | int, str] = {"masks": "Masks, to outline", "images": "Images, to trace on"}
_KEY = "Labels"  # of a PNG's text, which says whose each label is
_MARGIN = 2  # pixels round the curves, where they have no image


def is_mask(path: Path) -> bool:
    try:
        return bool(_labels(path))
    except (InputError, OSError):
        return False


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """An image that is no mask gives nothing."""
    files.check_size(path)
    if (labels := _labels(path)) is not None:
        if (header := readable_header(path)) and header.frames > 1:
            raise InputError(f"has {header.frames:,} pages: save each mask as a file of its own")
        yield from outlined(RawCurve(path, NO_POINTS), labels, _legend(path))


def outlined(
    blank: RawCurve, labels: Mapping[str, np.ndarray], legend: Mapping[str, Any] | None = None
) -> Iterator[Entry]:
    """The `legend` has each label's structure and attributes."""
    if not labels:
        raise InputError("is a blank mask")
    height, width = next(iter(labels.values())).shape
    blank.unit, blank.canvas = "px", (width, height)
    drawing = Drawing(blank)
    for label, mask in labels.items():
        stated = (legend or {}).get(label, {})
        if covered := stated.get("covered"):
            with files.decoding("mask"):
                mask = mask | runs.decoded(covered)
        drawing.add_mask(drawing.owner(None, stated), str(stated.get("structure", label)), mask)
    return drawing.entries()


def _labels(path: Path) -> dict[str, np.ndarray] | None:
    return labels_of(read_picture(path, as_mask=True), path.suffix.lower() in (".jpg", ".jpeg"))


def _legend(path: Path) -> dict[str, dict]:
    import PIL.Image

    with suppress(OSError, KeyError, ValueError, TypeError, AttributeError, RecursionError):
        with PIL.Image.open(path, formats=["PNG"]) as picture:
            text = picture.info[_KEY]
        return {label: dict(stated) for label, stated in json.loads(text).items()}
    return {}


def write(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """The specimens of one image. Structures count from 1, and where images bear both sides the
    left ones follow the right. A smaller structure lies over a larger, and what it covers is
    noted. An open one is cut off straight between its ends."""
    import PIL.Image
    import PIL.PngImagePlugin

    width, height = _size(specimens, outgoing)
    count = len(outgoing.structures)
    if count * (1 + outgoing.is_paired) >= MOST_LABELS:
        raise InputError(f"A mask holds at most {MOST_LABELS - 1} labels: choose another format.")
    regions, legend = [], dict[int, dict]()
    for specimen in specimens:
        first = 1 + count * (outgoing.is_paired and specimen.identity.side == "left")
        for name, curve in specimen.curves.items():
            label = first + outgoing.structures.index(name)
            regions.append((runs.filled(curve.points, width, height), label))
            # Several specimens of one label cannot be told apart again.
            legend[label] = {
                "structure": name,
                **(described(specimen) if label not in legend else {}),
            }
    pixels = np.zeros((height, width), np.uint8, order="F")
    for region, label in sorted(regions, key=lambda pair: -np.count_nonzero(pair[0])):
        pixels[region] = label
    for region, label in regions:
        if (covered := region & (pixels != label)).any():
            legend[label]["covered"] = runs.encoded(covered)
    text = PIL.PngImagePlugin.PngInfo()
    text.add_text(_KEY, json.dumps(legend))
    with saving.atomic(path) as draft:
        PIL.Image.fromarray(pixels).save(draft, "PNG", pnginfo=text, compress_level=3)


def _size(specimens: Sequence[Configuration], outgoing: Outgoing) -> tuple[int, int]:
    if header := outgoing.header(specimens[0]):
        return header.size
    points = np.concatenate([curve.points for each in specimens for curve in each.curves.values()])
    width, height = (int(end) + 1 + _MARGIN for end in points.max(0))
    if points.min() < -0.5 or width * height > limits.IMAGE_PIXELS:
        raise InputError(f"{specimens[0].name}: has no image, and is not in the pixels of one")
    return width, height
