"""Masks of one slice in NIfTI and NRRD files, such as ITK-SNAP's and 3D Slicer's."""

import logging
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import files, limits
from aias_app.formats.pictures.regions import labels_of
from aias_app.formats.records import NO_POINTS, Entry, NotCurvesError, RawCurve, ReadOptions
from aias_app.formats.tools.masks import outlined

SUFFIXES = (".nii", ".nii.gz", ".nrrd")
_ENDING = re.compile(r"(?i)(\.nii(\.gz)?|(\.seg)?\.nrrd)$")
_RAS_TO_LPS = np.array([-1.0, -1.0, 1.0])


@dataclass
class _Volume:
    layers: list[np.ndarray]  # each (i, j, k)
    steps: Array | None = None  # of each axis, in mm to the left, back and head
    is_oriented: bool = False
    names: dict[tuple[int, str], str] = field(default_factory=dict)  # by layer and label
    offset: tuple[int, ...] = (0, 0, 0)  # within its image, if it is cropped


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    files.check_size(path)
    is_nrrd = path.suffix.lower() == ".nrrd"
    with files.decoding("NRRD file" if is_nrrd else "NIfTI file"):
        volume = _nrrd(path) if is_nrrd else _nifti(path)
    filled = np.any([layer != layer.min() for layer in volume.layers], axis=0)
    flat = _flat_axis(filled)
    index = int(filled.any(tuple({0, 1, 2} - {flat})).argmax())
    axes = [axis for axis in range(3) if axis != flat]
    labels = {}
    for number, layer in enumerate(volume.layers):
        plane = np.pad(layer.take(index, flat), [(volume.offset[axis], 0) for axis in axes])
        if (found := labels_of(_upright(plane, volume, axes)[0])) is None:
            raise NotCurvesError("is an image, not a mask")
        for label, mask in found.items():
            labels[volume.names.get((number, label), f"{number + 1}." * bool(number) + label)] = (
                mask
            )
    blank = RawCurve(path, NO_POINTS, _ENDING.sub("", path.name))
    if volume.steps is not None:
        x, y = np.linalg.norm(volume.steps[_upright(plane, volume, axes)[1]], axis=1).tolist()
        # Tools write 1 where they know no size.
        blank.spacing = (x, y) if (x, y) != (1, 1) and 0 < x * y < math.inf else None
    for entry in outlined(blank, labels):
        if isinstance(entry, RawCurve) and volume.names:  # Slicer's may end short of the image
            entry.canvas = None
        yield entry


def _flat_axis(filled: np.ndarray) -> int:
    extents = [filled.any(tuple({0, 1, 2} - {axis})).sum() for axis in range(3)]
    if min(extents) > 1:
        raise InputError("holds a 3-D mask: only outlines in a plane can be read")
    return min((2, 1, 0), key=lambda axis: (extents[axis], filled.shape[axis]))


def _upright(plane: np.ndarray, volume: _Volume, axes: list[int]) -> tuple[np.ndarray, list[int]]:
    """(rows, columns) as a radiologist views them, and the volume's axes across and down."""
    if volume.steps is None or not volume.is_oriented:
        return plane.T, axes
    steps = volume.steps[axes] * (1, 1, -1)  # the head is up
    towards = np.abs(steps).argmax(1)
    first, second = (-1 if step[way] < 0 else 1 for step, way in zip(steps, towards, strict=True))
    plane = plane[::first, ::second]
    return (plane.T, axes) if towards[0] <= towards[1] else (plane, axes[::-1])


def _three_axes(values: np.ndarray) -> np.ndarray:
    if values.ndim < 2 or math.prod(values.shape[3:]) > 1 or values.dtype.kind not in "biuf":
        raise InputError(f"holds {' × '.join(map(str, values.shape))} values, not one mask")
    return np.nan_to_num(values).reshape((*values.shape, 1)[:3])


def _nifti(path: Path) -> _Volume:
    import nibabel

    logging.getLogger("nibabel.global").disabled = True
    with warnings.catch_warnings(action="ignore"):
        image = nibabel.Nifti1Image.from_image(nibabel.load(path))
        limits.check(math.prod(image.shape), limits.IMAGE_PIXELS, "voxels")
        values, header = _three_axes(np.asarray(image.dataobj)), image.header
    to_mm = {"meter": 1000, "micron": 0.001}.get(header.get_xyzt_units()[0], 1)
    steps = image.affine[:3, :3].T
    # Scripts pass the identity where they mean no orientation at all.
    is_oriented = bool(header["sform_code"] or header["qform_code"]) and (steps != np.eye(3)).any()
    return _Volume([values], steps * _RAS_TO_LPS * to_mm, is_oriented)


def _nrrd(path: Path) -> _Volume:
    import nrrd

    with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
        header = nrrd.read_header(stream)
        if "data file" in header or "datafile" in header:
            raise InputError("keeps its values in another file: save it as one .nrrd file")
        limits.check(math.prod(header["sizes"].tolist()), limits.IMAGE_PIXELS, "voxels")
        values = nrrd.read_data(header, stream, str(path))
    is_layered = values.ndim == 4 and list(header.get("kinds", ""))[:1] == ["list"]
    volume = _Volume([_three_axes(layer) for layer in (values if is_layered else [values])])
    if "space directions" in header:
        stated = np.array(header["space directions"][is_layered:], float)
        volume.steps = np.eye(3)
        volume.steps[: len(stated), : stated.shape[1]] = stated
        space = header.get("space", "").lower().split("-")
        ways = "".join(word[0] for word in space) if len(space) > 1 else space[0]
        volume.is_oriented = ways[:3] in ("lps", "ras", "las")
        volume.steps *= [-1 if ways[:3] == "ras" else 1, -1 if ways[:3] in ("ras", "las") else 1, 1]
    elif "spacings" in header:
        volume.steps = np.diag([*header["spacings"], 1.0][:3])
    for key, name in header.items():
        if found := re.fullmatch(r"(Segment\d+)_Name", key):
            layer, label = (header.get(f"{found[1]}_{part}") for part in ("Layer", "LabelValue"))
            volume.names[int(layer or 0), label or "1"] = name
    offset = [int(n) for n in header.get("Segmentation_ReferenceImageExtentOffset", "").split()]
    if len(offset) == 3:
        volume.offset = tuple(max(n, 0) for n in offset)
        whole = np.add(volume.offset[:2], volume.layers[0].shape[:2]).tolist()
        limits.check(math.prod(whole) + offset[2] ** 2, limits.IMAGE_PIXELS, "voxels")
    return volume
