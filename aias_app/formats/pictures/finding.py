"""Which files are images, and what each is called. None is decoded."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files

PICTURE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp")
DICOM_SUFFIXES = (".dcm", ".dicom", ".dic", ".ima")
IMAGE_SUFFIXES = PICTURE_SUFFIXES + DICOM_SUFFIXES
# LabelMe's files may hold their image.
EMBEDDING = ".json"
# These are DICOM only if they begin so.
_LOOSE_SUFFIXES = (".img", ".dc3")
_TEXT_SUFFIXES = (".csv", ".txt", ".tsv", ".pts", ".tps", ".roi", ".xml", EMBEDDING)
# Directories, waveforms, presentation states, raw data, reports, documents and treatment plans.
_NO_IMAGE = re.compile(
    rb"1\.2\.840\.10008\.(1\.3\.10|5\.1\.4\.1\.1\.((9|11|88|104)\.|66(?!\.4)|481\.[3-9]))"
)


def image_name(path: Path) -> str:
    """The file's name without an image's suffix: a DICOM file named 1.2.840.5 keeps its .5."""
    is_known = path.suffix.lower() in (*IMAGE_SUFFIXES, *_LOOSE_SUFFIXES, EMBEDDING)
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
        start = first_bytes(path)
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


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(320)
