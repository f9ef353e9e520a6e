"""Knowing an image's file by what it holds, and copying its picture without its tags."""

import hashlib
from pathlib import Path

import numpy as np

from aias_app.formats import saving
from aias_app.imaging.image import Image

_WHOLE_BYTES, _HEAD_BYTES, _PIECE_BYTES, _PIECES = 1 << 18, 1 << 15, 1 << 12, 4
_DEEPEST = np.iinfo(np.uint16).max


def content_of(path: Path) -> str:
    """Its size, and a digest of its header and of pieces spread through it: a study of 40,000
    films cannot be read whole at every import. Projects store this, so it may never change."""
    size, digest = path.stat().st_size, hashlib.blake2b(digest_size=12)
    with path.open("rb") as stream:
        digest.update(stream.read(size if size <= _WHOLE_BYTES else _HEAD_BYTES))
        for piece in range(1, _PIECES + 1) if size > _WHOLE_BYTES else ():
            stream.seek(size * piece // (_PIECES + 1))
            digest.update(stream.read(_PIECE_BYTES))
    return f"{size}-{digest.hexdigest()}"


def bytes_in(content: str) -> str:
    """The part of it that a file's size alone tells."""
    return content.partition("-")[0]


def write_bare(path: Path, image: Image) -> str:
    """Write the picture alone as PNG, and give the file's content."""
    import imagecodecs

    pixels = image.pixels
    if pixels.dtype not in (np.uint8, np.uint16):
        raised = pixels.astype(np.float32) - pixels.min()
        fits = pixels.dtype.kind in "iu" and raised.max() <= _DEEPEST
        pixels = np.rint(raised if fits else raised * (_DEEPEST / (raised.max() or 1)))
        pixels = pixels.astype(np.uint16)
    with saving.atomic(path) as draft:
        draft.write_bytes(imagecodecs.png_encode(pixels, level=1))
        return content_of(draft)
