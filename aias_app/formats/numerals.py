"""Rows of plain numbers, parsed sooner than numpy can: they are nearly JSON already."""

import struct
from collections.abc import Sequence

import numpy as np
import orjson

from aias_app.curves.curve import Array

_DIGITS = b"0123456789+-.eE"
_NEWLINE, _WORD = ord("\n"), 8
_LONGEST_TEXT = 256  # bytes

Runs = tuple[list[bytes], np.ndarray]  # a column's text for each run of rows, and the run's length


def plain_rows(data: bytes, separator: bytes, width: int) -> Array | None:
    """The (rows, width) numbers of lines that each end in a line feed. None unless that is all
    that they hold. Beside another separator, a comma is a decimal mark."""
    if separator != b",":
        # Beside decimal commas, a point may stand between thousands.
        marks = (b",.", b".?") if b"," in data else (b"", b"")
        data = data.translate(bytes.maketrans(separator + marks[0], b"," + marks[1]))
    skeleton = data.translate(None, _DIGITS)
    if not skeleton or skeleton != (b"," * (width - 1) + b"\n") * (len(skeleton) // width):
        return None
    try:
        numbers = orjson.loads(b"[%b]" % data[:-1].replace(b"\n", b","))
    except ValueError:
        return None
    if len(numbers) != len(skeleton):
        return None
    values = np.empty((len(numbers) // width, width))
    struct.pack_into(f"{len(numbers)}d", values.data, 0, *numbers)  # sooner than numpy takes a list
    return values


def mixed_rows(
    data: bytes, separator: bytes, width: int, numbers: Sequence[int], texts: Sequence[int]
) -> tuple[Array, list[Runs]] | None:
    """As `plain_rows`, for some columns of numbers and some of text. No cell holds a separator."""
    text = np.frombuffer(data + bytes(_LONGEST_TEXT), np.uint8).copy()
    ends = np.flatnonzero((text == ord(separator)) | (text == _NEWLINE))
    is_last = text[ends] == _NEWLINE
    if np.count_nonzero(is_last) * width != len(ends) or not is_last[width - 1 :: width].all():
        return None
    sizes = np.diff(ends, prepend=-1)  # each with its separator
    starts = ends - sizes + 1
    if any(sizes[k::width].max() > _LONGEST_TEXT for k in texts):
        return None
    runs = [_runs(data, text, starts[k::width], sizes[k::width] - 1) for k in texts]
    kept = sorted(set(numbers))
    text[ends[kept[-1] :: width]] = _NEWLINE
    is_kept = np.tile(np.isin(np.arange(width), kept), len(ends) // width)
    values = plain_rows(text[: len(data)][is_kept.repeat(sizes)].tobytes(), separator, len(kept))
    return None if values is None else (values.take(np.searchsorted(kept, numbers), axis=1), runs)


def run_starts(column: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate([[True], column[1:] != column[:-1]]))[: len(column)]


def _runs(data: bytes, text: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> Runs:
    """Each cell is compared with the one above, eight bytes at a time."""
    words: np.ndarray = np.ndarray(len(text) - _WORD + 1, "<u8", text, strides=(1,))
    masks = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], np.uint64)
    differs = sizes[1:] != sizes[:-1]
    for offset in range(0, sizes.max(), _WORD):
        word = words[starts + offset] & masks[np.clip(sizes - offset, 0, _WORD)]
        differs |= word[1:] != word[:-1]
    firsts = np.flatnonzero(np.r_[True, differs])
    spans = zip(starts[firsts].tolist(), sizes[firsts].tolist(), strict=True)
    return [data[start : start + size] for start, size in spans], np.diff(firsts, append=len(sizes))
