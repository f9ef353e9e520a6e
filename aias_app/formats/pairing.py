"""Finding the image that a curve was traced on."""

import re
from collections.abc import Iterable
from contextlib import suppress
from os.path import normpath
from pathlib import Path, PureWindowsPath

from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.images import IMAGE_SUFFIXES, image_name, is_image
from aias_app.formats.records import Trace

_ROLE = re.compile(r"(?i)[-_. ](mask|seg|segmentation|labels?|contour|outline|curve|roi(set)?)$")
_IMAGE_FOLDERS = ("images", "Images", "image", "img", "imgs")


class ImageFinder:
    """Looks at the path in the curve's file, then by name among the images given, then beside the
    file and in an `images` folder next to it or to its folder."""

    def __init__(self, given: Iterable[Path], masks: Iterable[Path]) -> None:
        self._masks = set(masks)
        self._given = self._by_name(given)
        self._nearby: dict[Path, dict[str, list[Path]]] = {}

    def find(self, trace: Trace) -> Path | None:
        folder = trace.file.parent
        written = PureWindowsPath(trace.image) if trace.image else None
        # A path on another computer's share is not followed: that would go out on the network.
        if written and not written.drive.startswith("\\\\"):
            with suppress(OSError, ValueError):
                stated = Path(normpath(folder / written.as_posix()))
                if stated.is_file() and is_image(stated):
                    return stated
        if folder not in self._nearby:
            self._nearby[folder] = self._by_name(_images_near(folder))
        if not (self._given or self._nearby[folder]):
            return None
        own = trace.name or trace.file.stem
        names = [image_name(Path(written.name))] if written else []
        names += [own, image_name(Path(own)), _ROLE.sub("", own)]
        for images in (self._given, self._nearby[folder]):
            for name in names:
                if found := images.get(name.casefold()):
                    return _nearest(found, trace.file)
        return None

    def _by_name(self, images: Iterable[Path]) -> dict[str, list[Path]]:
        index: dict[str, list[Path]] = {}
        for image in dict.fromkeys(images):
            if image not in self._masks:
                index.setdefault(image_name(image).casefold(), []).append(image)
        return index


def _images_near(folder: Path) -> list[Path]:
    above = Path(normpath(folder.absolute())).parent
    images: list[Path] = []
    for place in (folder, *(base / name for base in (folder, above) for name in _IMAGE_FOLDERS)):
        with suppress(InputError):
            found = files.files_in(place, deep=False)
            images += [
                p for p in found if p.suffix.lower() in (*IMAGE_SUFFIXES, "") and is_image(p)
            ]
    return images


def _nearest(images: list[Path], file: Path) -> Path | None:
    """Of images that share a name, the one whose folder is most like the file's; None in a tie."""
    if len(images) == 1:
        return images[0]
    own = file.absolute().parent.parts

    def kinship(image: Path) -> tuple[int, int]:
        parts = image.absolute().parent.parts
        return files.shared_parts([own, parts]), files.shared_parts([own[::-1], parts[::-1]])

    best, second = sorted(images, key=kinship, reverse=True)[:2]
    is_tied = kinship(best) == kinship(second) and not best.parent.samefile(second.parent)
    return None if is_tied else best
