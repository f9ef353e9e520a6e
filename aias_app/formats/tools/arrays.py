"""MATLAB's .mat and NumPy's .npy and .npz. Nothing is ever unpickled."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import files, layouts, limits, saving
from aias_app.formats.outgoing import Outgoing
from aias_app.formats.pictures.regions import MOST_LABELS, labels_of
from aias_app.formats.records import (
    NO_POINTS,
    Entry,
    Ignored,
    NotCurvesError,
    NotPlanarError,
    RawCurve,
    ReadOptions,
)
from aias_app.formats.tools import masks, matlab

_NAMES, _CLOSED, _STRUCTURES = ("names", "ids", "name", "id"), "closed", "structures"
_X = re.compile(r"(.*[._]|)([xX])(s|_\w+|)|(.*[a-z])(X)()")
_SMALLEST_MASK = 16  # pixels a side
Blocks = Array | list[Array]


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """Each variable that holds curves is a structure. `names` and `closed` describe the curves."""
    files.check_size(path)
    variables = matlab.load(path) if path.suffix.lower() == ".mat" else _load_numpy(path)
    found: dict[str, list[Entry]] = {}
    refusals: dict[str, NotCurvesError] = {}
    for variable, blocks in _joined(dict(_numeric(variables))).items():
        try:
            if variable.rpartition(".")[2] not in (*_NAMES, _CLOSED):
                found[variable] = _curves(path, blocks, options)
        except NotCurvesError as error:
            if isinstance(blocks, list) or blocks.ndim:
                refusals[variable] = error
    if not found:
        raise next(iter(refusals.values()), NotCurvesError("holds no array of x, y points"))
    yield from (Ignored(path, f"variable {name} {error}") for name, error in refusals.items())
    curves = {name: [e for e in found[name] if isinstance(e, RawCurve)] for name in found}
    are_parts = len(set(map(len, curves.values()))) == 1
    for number, (variable, traces) in enumerate(curves.items(), 1):
        names, closed, structures = (
            _beside(variables, variable, keys, len(traces))
            for keys in (_NAMES, [_CLOSED], [_STRUCTURES])
        )
        for k, trace in enumerate(traces):
            if len(found) > 1:
                trace.structure = f"{variable} {trace.structure}".strip().removesuffix(" 1")
                trace.number, trace.group = number, "" if are_parts else variable
            trace.name = str(names[k]).strip() if names else trace.name
            trace.structure = str(structures[k]).strip() if structures else trace.structure
            trace.closed = bool(closed[k]) if closed else trace.closed
        yield from found[variable]


def _beside(variables: Mapping[str, Any], variable: str, keys: Sequence[str], count: int) -> list:
    """A value for each curve of a variable, from its own struct or else from the top."""
    struct = variables.get(variable.partition(".")[0])
    for holder in (struct if isinstance(struct, Mapping) else {}, variables):
        for key in keys:
            values = np.array(holder.get(key, ()), object).ravel().tolist()
            if len(values) == count and all(map(np.isscalar, values)):
                return values
    return []


def _joined(arrays: dict[str, Blocks]) -> dict[str, Blocks]:
    """With each x and its y, such as s.x and s.y, made one variable of points."""
    for name in list(arrays):
        if not (found := _X.fullmatch(name)):
            continue
        before, x, after = (part for part in found.groups() if part is not None)
        y, z = (before + letter + after for letter in ("YZ" if x == "X" else "yz"))
        if y not in arrays:
            continue
        axes = arrays[name], arrays[y], arrays.get(z, [])
        xs, ys, zs = (each if isinstance(each, list) else [each] for each in axes)
        if [each.shape for each in xs] != [each.shape for each in ys]:
            raise InputError(f"has {name} and {y} of different sizes")
        if any(len(np.unique(each)) > 1 for each in zs):
            raise NotPlanarError
        points = [np.stack(pair, -1) for pair in zip(xs, ys, strict=True)]
        arrays[name] = points if isinstance(arrays[name], list) else points[0]
        del arrays[y]
        arrays.pop(z, None)
    return arrays


def _is_mask(block: Array) -> bool:
    """A few whole values over a plane, or over a stack of them."""
    if block.ndim < 2 or sorted(block.shape)[-2] < _SMALLEST_MASK:
        return False
    values = np.unique(block.ravel()[:: 1 + block.size // 100_000])
    return len(values) <= MOST_LABELS and bool((values == np.round(values)).all())


def _curves(path: Path, blocks: Blocks, options: ReadOptions) -> list[Entry]:
    if not isinstance(blocks, list) and _is_mask(blocks):
        if blocks.ndim > 2:
            raise InputError("holds a stack of masks: save each as a file of its own")
        return list(masks.outlined(RawCurve(path, NO_POINTS), labels_of(blocks) or {}))
    if not isinstance(blocks, list):
        return list(layouts.read_block(path, blocks, options))
    if not all(block.ndim == 2 and 2 in block.shape for block in blocks):
        raise NotCurvesError("holds a cell array of something else than x, y points")
    return [
        RawCurve(path, block if block.shape[1] == 2 else block.T, f"{path.stem}_{k}")
        for k, block in enumerate(blocks, 1)
    ]


def _numeric(
    variables: Mapping[str, Any], prefix: str = "", depth: int = 0
) -> Iterator[tuple[str, Blocks]]:
    """Each array, or cell array of arrays, also within structs."""
    limits.check(depth, limits.NESTING, "levels of structs")
    for name, value in variables.items():
        if name.startswith("__"):
            continue
        if isinstance(value, Mapping):
            yield from _numeric(value, f"{prefix}{name}.", depth + 1)
        elif (block := _floats(value)) is not None:
            yield prefix + name, block
        elif isinstance(value, list) and value:
            blocks = [block for item in value if (block := _floats(item)) is not None]
            if len(blocks) == len(value):
                yield prefix + name, blocks


def _floats(value: Any) -> Array | None:
    """As floats, since integers overflow when subtracted. A complex number is a point."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biufc":
        return None
    limits.check(value.size, 2 * limits.POINTS_IN_ALL, "numbers")
    if value.dtype.kind == "c":
        value = np.stack([value.real, value.imag], -1)
    with np.errstate(all="ignore"):
        return np.squeeze(value).astype(float, copy=False)


def _load_numpy(path: Path) -> dict[str, Any]:
    with files.decoding("NumPy array of numbers"), warnings.catch_warnings(action="ignore"):
        if not zipfile.is_zipfile(path):
            # Mapped, so that a header cannot claim more memory than the file has bytes.
            return {path.stem: np.array(np.lib.format.open_memmap(path, mode="r"))}
        with zipfile.ZipFile(path) as archive:
            files.check_unpacked_size(archive)
        with np.load(path, allow_pickle=False) as arrays:
            return dict(arrays)


def write_mat(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """`curves` is a cell array of n × 2 matrices, beside `names`, `closed` and `structures`."""
    from scipy.io import savemat

    curves = [curve for each in specimens for curve in each.curves.values()]
    outlines = np.empty(len(curves), dtype=object)
    for k, curve in enumerate(curves):
        outlines[k] = curve.points
    variables = {
        "curves": outlines,
        "names": np.array([curve.name for curve in curves], dtype=object),
        _STRUCTURES: np.array([name for each in specimens for name in each.curves], dtype=object),
        _CLOSED: np.array([curve.closed for curve in curves]),
    }
    with saving.atomic(path) as temporary, temporary.open("wb") as stream:
        savemat(stream, variables, oned_as="column")
