"""The variables of a .mat file, once it is known to be safe to load."""

import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aias_app.errors import InputError
from aias_app.formats import files, limits

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CONTAINERS = {1, 2, 3, 16, 17}  # the classes of matrix that hold others
_SPARSE, _COMPLEX = 5, 0x800


def load(path: Path) -> dict[str, Any]:
    import h5py
    from pymatreader import read_mat

    with files.decoding("MATLAB file"), warnings.catch_warnings(action="ignore"):
        if h5py.is_hdf5(path):
            sizes: list[int] = []
            with h5py.File(path) as file:
                file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
            limits.check(sum(sizes), limits.UNPACKED_BYTES, "bytes when unpacked")
        else:
            _check_version_5(memoryview(path.read_bytes()))
        return read_mat(path)


def _check_version_5(data: memoryview) -> None:
    """SciPy trusts the type codes, and a wrong one ends the process. Compression has a checksum."""
    order, total = {b"IM": "<", b"MI": ">"}.get(bytes(data[_HEADER - 2 : _HEADER])), 0
    if not order:
        return
    for kind, body in _elements(data[_HEADER:], order):
        size = len(body)
        if kind == _COMPRESSED:  # it begins by stating its full size
            size = struct.unpack(f"{order}2I", zlib.decompressobj().decompress(body, 8))[1]
        limits.check(total := total + size, limits.UNPACKED_BYTES, "bytes when unpacked")
        if kind == _COMPRESSED:
            zlib.decompressobj().decompress(body, size + 16)
        elif kind == _MATRIX:
            _check_matrix(body, order)


def _check_matrix(body: memoryview, order: str) -> None:
    if not (parts := list(_elements(body, order))):
        return
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    is_container = flags & 0xFF in _CONTAINERS
    needed = 4 + 2 * (flags & 0xFF == _SPARSE) + bool(flags & _COMPLEX)
    if not is_container and len(parts) != needed:
        raise InputError("is damaged")
    for kind, part in parts:
        if kind == _MATRIX and is_container:
            _check_matrix(part, order)
        elif kind not in _PLAIN_TYPES:
            raise InputError("is damaged")


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and the bytes of each element. One of up to four bytes lies within its tag."""
    place = 0
    while place + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}2I", data, place)
        if kind >> 16:
            yield kind & 0xFFFF, data[place + 4 : place + 8]
            size = 0
        elif place + 8 + size > len(data):
            raise InputError("is cut short")
        else:
            yield kind, data[place + 8 : place + 8 + size]
        place += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
