"""MATLAB's .mat and NumPy's .npy and .npz. Nothing is ever unpickled."""

import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.curves.curve import Array, Curve
from aias_app.formats import files, layouts, limits, saving
from aias_app.formats.records import Entry, NotCurvesError, RawCurve, ReadOptions
from aias_app.formats.tools import matlab

_NAMES, _CLOSED = ("names", "ids"), "closed"


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """Each variable that holds curves is a structure. `names` and `closed` describe the curves."""
    files.check_size(path)
    variables = matlab.load(path) if path.suffix.lower() == ".mat" else _load_numpy(path)
    found: dict[str, list[Entry]] = {}
    refusal = NotCurvesError("holds no array of x, y points")
    for variable, blocks in _numeric(variables):
        try:
            if variable not in (*_NAMES, _CLOSED):
                found[variable] = _curves(path, blocks, options)
        except NotCurvesError as error:
            refusal = error
    if not found:
        raise refusal
    names = next(
        (np.array(variables[key], object).ravel() for key in _NAMES if key in variables), ()
    )
    closed = np.array(variables.get(_CLOSED, ()), object).ravel()
    for number, (variable, findings) in enumerate(found.items(), 1):
        traces = [finding for finding in findings if isinstance(finding, RawCurve)]
        for k, trace in enumerate(traces):
            if len(found) > 1:
                trace.structure, trace.number = variable, number
            if len(names) == len(traces):
                trace.name = str(names[k]).strip()
            if len(closed) == len(traces) and np.isscalar(closed[k]):
                trace.closed = bool(closed[k])
        yield from findings


def _curves(path: Path, blocks: Array | list[Array], options: ReadOptions) -> list[Entry]:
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
) -> Iterator[tuple[str, Array | list[Array]]]:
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
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "iufc":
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


def write_mat(path: Path, curves: Sequence[Curve]) -> None:
    """`curves` is a cell array of n × 2 matrices, beside `names` and `closed`."""
    from scipy.io import savemat

    outlines = np.empty(len(curves), dtype=object)
    for k, curve in enumerate(curves):
        outlines[k] = curve.points
    variables = {
        "curves": outlines,
        "names": np.array([curve.name for curve in curves], dtype=object),
        _CLOSED: np.array([curve.closed for curve in curves]),
    }
    with saving.atomic(path) as temporary, temporary.open("wb") as stream:
        savemat(stream, variables, oned_as="column")
