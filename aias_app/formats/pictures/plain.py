"""PNG, TIFF, JPEG and BMP, at full depth and upright."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import files, limits
from aias_app.formats.pictures.finding import EMBEDDING, first_bytes

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_PICTURE_FORMATS = ("PNG", "TIFF", "JPEG", "BMP")
_ORIENTATION = 0x0112
_BITS_PER_SAMPLE, _PHOTOMETRIC = 258, 262
# For each EXIF orientation: whether to transpose, then the steps along rows and along columns.
TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def picture_header(path: Path) -> dict[str, Any]:
    """The fields of a `Header`."""
    with _open(path) as picture:
        width, height = picture.size
        # Pillow gives a TIFF's size as it is once turned.
        orientation = _orientation(picture)
        is_turned = picture.format != "TIFF" and orientation > 4
        size = (height, width) if is_turned else (width, height)
        frames = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        return {"size": size, "frames": frames, "orientation": orientation}


def read_picture(path: Path, as_mask: bool = False) -> np.ndarray:
    """The upright (rows, columns) values, or (rows, columns, 3) colours, of any image but DICOM.

    In a mask, what is transparent is the ground.
    """
    with files.decoding("image"), _open(path) as picture:
        # Pillow turns a TIFF as it loads it.
        orientation, is_tiff = _orientation(picture), picture.format == "TIFF"
        turn = 1 if is_tiff else orientation
        if as_mask and (opaque := _opaque(picture)) is not None:
            pixels = np.asarray(picture.convert("RGB"))
            is_plain = len(np.unique(pixels[opaque][::7] // 32, axis=0)) == 1
            pixels = (
                opaque * np.uint8(255) if is_plain else np.maximum(pixels, 1) * opaque[..., None]
            )
        elif _has_deep_channels(picture, path):  # Pillow would keep only the upper 8 bits
            import imagecodecs

            turn = orientation
            decode = imagecodecs.png_decode if picture.format == "PNG" else imagecodecs.tiff_decode
            pixels = np.asarray(decode(path.read_bytes()))
            if pixels.shape[0] <= 4 < pixels.shape[2]:  # stored a plane at a time
                pixels = np.moveaxis(pixels, 0, 2)
            pixels = pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]
        else:
            is_plain = picture.mode in ("L", "I", "F", "RGB") or picture.mode.startswith("I;16")
            mode = "L" if picture.mode in ("1", "LA") else "RGB"
            pixels = np.asarray(picture if is_plain else picture.convert(mode))
            if picture.mode.startswith("I;16") and picture.getexif().get(_PHOTOMETRIC) == 0:
                pixels = ~pixels  # white is zero, which Pillow undoes for 8 bits alone
    transposed, down, across = TURNS.get(turn, (False, 1, 1))
    pixels = (pixels.swapaxes(0, 1) if transposed else pixels)[::down, ::across]
    return np.ascontiguousarray(pixels, pixels.dtype.newbyteorder("="))


@contextmanager
def _open(path: Path) -> Iterator["ImageFile"]:
    from PIL import Image as Pillow

    # Pillow warns of a large film, and of damage that either does no harm or is then refused.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        # Given a path, Pillow maps the file, and then scrambles a TIFF that is to be turned.
        with _stream(path) as stream, Pillow.open(stream, formats=_PICTURE_FORMATS) as picture:
            limits.check(picture.width * picture.height, limits.IMAGE_PIXELS, "pixels")
            yield picture
    except Pillow.DecompressionBombError as error:
        raise InputError(f"has more pixels than the limit of {limits.IMAGE_PIXELS:,}") from error
    except Pillow.UnidentifiedImageError as error:
        raise InputError("is damaged, or is no PNG, TIFF, JPEG or BMP image") from error


def _stream(path: Path) -> BinaryIO:
    if path.suffix.lower() != EMBEDDING:
        return path.open("rb")
    return io.BytesIO(base64.b64decode(files.read_json(path)["imageData"]))


def _opaque(picture: "ImageFile") -> np.ndarray | None:
    """None unless some of the picture is transparent, and some is not."""
    if not picture.has_transparency_data:
        return None
    alpha = np.asarray(picture.convert("RGBA").getchannel("A"))
    return alpha > alpha.max() // 2 if alpha.min() == 0 < alpha.max() else None


def _orientation(picture: "ImageFile") -> int:
    if picture.format == "PNG" and "exif" not in picture.info:  # asking would decode it
        return 1
    value = picture.getexif().get(_ORIENTATION)
    return value if value in TURNS else 1


def _has_deep_channels(picture: "ImageFile", path: Path) -> bool:
    if len(picture.getbands()) == 1 or path.suffix.lower() == EMBEDDING:
        return False
    if picture.format == "PNG":
        return first_bytes(path)[24] == 16
    return picture.format == "TIFF" and np.max(picture.getexif().get(_BITS_PER_SAMPLE, 8)) > 8
