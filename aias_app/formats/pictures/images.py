"""Reading an image of any kind, or its header alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.pictures.content import content_of
from aias_app.formats.pictures.finding import EMBEDDING, PICTURE_SUFFIXES, first_bytes
from aias_app.formats.pictures.plain import picture_header, read_picture
from aias_app.imaging.image import Image

_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"BM")
_LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)


@dataclass(frozen=True)
class Header:
    """What is known of an image without its pixels. Most fields are those of `Image`."""

    size: tuple[int, int]  # width and height, upright
    spacing: Point | None = None
    at_detector: bool = False
    aspect: float = 1.0
    laterality: str | None = None
    corrected: bool = False
    magnification: float = 1.0
    mirrored: bool = False
    frames: int = 1  # or pages, of which the first is read
    orientation: int = 1  # of EXIF, by which it is turned upright
    content: str = ""  # by which its file is known


def read_header(path: Path | str) -> Header:
    path = Path(path)
    with _reading(path):
        if _is_dicom(path):
            from aias_app.formats.pictures import dicom

            return Header(**dicom.read_header(path), content=content_of(path))
        return Header(**picture_header(path), content=content_of(path))


def readable_header(path: Path | None) -> Header | None:
    """None for no image, or one that cannot be read."""
    try:
        return read_header(path) if path else None
    except InputError:
        return None


def read_image(path: Path | str) -> Image:
    """Colour becomes grey. Of several frames or pages, the first is read."""
    path = Path(path)
    with _reading(path):
        if _is_dicom(path):
            from aias_app.formats.pictures import dicom

            pixels, fields = dicom.read(path)
        else:
            pixels, fields = read_picture(path), {}
        return Image(_grey(pixels), **fields)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with files.naming(path), files.decoding("image"):
        files.check_size(path)
        yield


def _is_dicom(path: Path) -> bool:
    start = first_bytes(path)
    if start[128:132] == b"DICM":
        return True
    is_named = path.suffix.lower() in (*PICTURE_SUFFIXES, EMBEDDING)
    return not (start.startswith(_PICTURE_SIGNATURES) or is_named)


def _grey(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 3:
        pixels = np.rint(pixels @ _LUMA).astype(pixels.dtype)
    if pixels.dtype.kind == "f" and not (finite := np.isfinite(pixels)).all():
        pixels = np.where(finite, pixels, pixels[finite].min() if finite.any() else 0)
    return np.ascontiguousarray(pixels)
