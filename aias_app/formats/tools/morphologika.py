"""Morphologika's text files: sections in brackets, and the same landmarks on each individual."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import cells
from aias_app.formats.records import Entry, NotPlanarError, RawCurve

BEGINNING = re.compile(r"(?im)^\[(individuals|landmarks|dimensions)\]")
_SECTION = re.compile(r"(?m)^[ \t]*\[(\w+)\].*$")


def read(path: Path, text: str) -> Iterator[Entry]:
    _, *parts = _SECTION.split(re.sub(r"(?m)^[ \t]*'.*$", "", text))
    sections = {name.lower(): body for name, body in zip(parts[::2], parts[1::2], strict=True)}
    stated = [sections.get(key, "").strip() for key in ("individuals", "landmarks", "dimensions")]
    if not all(each.isdecimal() and len(each) < 10 for each in stated):
        raise InputError("needs a number under each of [individuals], [landmarks] and [dimensions]")
    count, each, dimensions = map(int, stated)
    numbers = np.array([cells.number(word) for word in sections.get("rawpoints", "").split()])
    if not len(numbers) or len(numbers) != count * each * dimensions or dimensions < 2:
        raise InputError(f"states {count} × {each} × {dimensions} numbers but lists {len(numbers)}")
    shapes = numbers.reshape(count, each, dimensions)
    if (shapes[:, :, 2:] != shapes[:, :1, 2:]).any():
        raise NotPlanarError
    names = [line.strip() for line in sections.get("names", "").split("\n") if line.strip()]
    if names and len(names) != count:
        raise InputError(f"states {count} individuals but names {len(names)}")
    for k, points in enumerate(shapes):
        name = names[k] if names else f"{path.stem}_{k + 1}"
        yield RawCurve(path, points[:, :2], name, is_listed=True)
