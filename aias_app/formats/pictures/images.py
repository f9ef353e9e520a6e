"""Finding and reading images: DICOM, PNG, TIFF, JPEG and BMP, at full depth and upright."""

import base64
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.formats import cells, files, limits
from aias_app.formats.pictures.content import content_of
from aias_app.imaging.image import Image

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

PICTURE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp")
DICOM_SUFFIXES = (".dcm", ".dicom", ".dic", ".ima")
IMAGE_SUFFIXES = PICTURE_SUFFIXES + DICOM_SUFFIXES
# LabelMe's files may hold their image.
_EMBEDDING = ".json"
# These are DICOM only if they begin so.
_LOOSE_SUFFIXES = (".img", ".dc3")
_TEXT_SUFFIXES = (".csv", ".txt", ".tsv", ".pts", ".tps", ".roi", ".xml", _EMBEDDING)
# Directories, waveforms, presentation states, raw data, reports, documents and treatment plans.
_NO_IMAGE = re.compile(
    rb"1\.2\.840\.10008\.(1\.3\.10|5\.1\.4\.1\.1\.((9|11|88|104)\.|66(?!\.4)|481\.[3-9]))"
)
_PICTURE_FORMATS = ("PNG", "TIFF", "JPEG", "BMP")
_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"BM")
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


def image_name(path: Path) -> str:
    """The file's name without an image's suffix: a DICOM file named 1.2.840.5 keeps its .5."""
    is_known = path.suffix.lower() in (*IMAGE_SUFFIXES, *_LOOSE_SUFFIXES, _EMBEDDING)
    return path.stem if is_known else path.name


def image_ids(paths: Sequence[Path]) -> list[str]:
    """Distinct IDs. Where names clash, the folders that differ come first, as in p0_IM0001."""
    names = [cells.composed(image_name(path)) for path in paths]
    for group in files.clashes(names):
        places = [files.absolute(paths[k]).parent.parts[1:] for k in group]
        for k, name in zip(group, files.told_apart(names[group[0]], places, "_"), strict=True):
            names[k] = name
    return files.distinct(map(cells.composed, names))


def is_image(path: Path) -> bool:
    """A picture goes by its suffix. DICOM has any name, and much of it is no image."""
    suffix = path.suffix.lower()
    if suffix in PICTURE_SUFFIXES:
        return True
    if suffix in _TEXT_SUFFIXES or path.name.upper() == "DICOMDIR":
        return False
    try:
        start = _start(path)
    except OSError:
        return suffix in DICOM_SUFFIXES
    # With no preamble, a file begins with a tag of group 2 or 8.
    is_bare = not suffix[1:].isalpha() and start[:2] in (b"\2\0", b"\x08\0") and start[3:4] == b"\0"
    is_dicom = suffix in DICOM_SUFFIXES or start[128:132] == b"DICM" or is_bare
    return is_dicom and not _NO_IMAGE.search(start)


def viewer_files(found: Sequence[Path]) -> set[Path]:
    """The logos, previews and notes of a patient's CD, which is known by its DICOMDIR."""
    discs = {path.parent for path in found if path.name.upper() == "DICOMDIR"}
    kinds = (*PICTURE_SUFFIXES, ".txt", ".xml", ".dat", ".zip")
    likely = (path for path in (found if discs else ()) if path.suffix.lower() in kinds)
    return {path for path in likely if not discs.isdisjoint(path.parents)}


def find_images(paths: Iterable[Path | str]) -> list[Path]:
    """The images among these files and in these folders, each once. None is decoded."""
    found: list[Path] = []
    for path in files.expanded(paths):
        if not path.exists():
            raise InputError(f"{path}: does not exist")
        inside = list(files.files_in(path)) if path.is_dir() else [path]
        litter = viewer_files(inside)
        found += [file for file in inside if file not in litter]
    return [path for path in dict.fromkeys(found) if is_image(path)]


def read_header(path: Path | str) -> Header:
    path = Path(path)
    with _reading(path):
        if _is_dicom(path):
            from aias_app.formats.pictures import dicom

            return Header(**dicom.read_header(path), content=content_of(path))
        with _open(path) as picture:
            width, height = picture.size
            # Pillow gives a TIFF's size as it is once turned.
            orientation = _orientation(picture)
            is_turned = picture.format != "TIFF" and orientation > 4
            size = (height, width) if is_turned else (width, height)
            frames = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
            return Header(size, frames=frames, orientation=orientation, content=content_of(path))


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
def _reading(path: Path) -> Iterator[None]:
    with files.naming(path), files.decoding("image"):
        files.check_size(path)
        yield


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(320)


def _is_dicom(path: Path) -> bool:
    start = _start(path)
    if start[128:132] == b"DICM":
        return True
    is_named = path.suffix.lower() in (*PICTURE_SUFFIXES, _EMBEDDING)
    return not (start.startswith(_PICTURE_SIGNATURES) or is_named)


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
    if path.suffix.lower() != _EMBEDDING:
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
    if len(picture.getbands()) == 1 or path.suffix.lower() == _EMBEDDING:
        return False
    if picture.format == "PNG":
        return _start(path)[24] == 16
    return picture.format == "TIFF" and np.max(picture.getexif().get(_BITS_PER_SAMPLE, 8)) > 8


def _grey(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 3:
        pixels = np.rint(pixels @ _LUMA).astype(pixels.dtype)
    if pixels.dtype.kind == "f" and not (finite := np.isfinite(pixels)).all():
        pixels = np.where(finite, pixels, pixels[finite].min() if finite.any() else 0)
    return np.ascontiguousarray(pixels)
