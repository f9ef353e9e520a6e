"""Finding the image that a curve was traced on."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from os.path import normpath
from pathlib import Path, PureWindowsPath

from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.pictures.finding import image_ids, image_name, is_image
from aias_app.formats.records import RawCurve

_ROLE = re.compile(
    r"(?i)[-_. ](mask|seg|segmentation|labels?|contour|outline|curve|roi(set)?|left|right)$"
)
_IMAGE_FOLDERS = ("images", "Images", "image", "img", "imgs")
_Parts = tuple[str, ...]


class ImageFinder:
    """Looks at the path in the curve's file, then by name: among the images `given`, beside the
    file, and in an `images` folder next to it or to its folder.

    One of the `known` images that merely has the name may be another site's. It is noted among the
    `namesakes`, and taken only if they are `trusted`.
    """

    def __init__(
        self, given: Iterable[Path], known: Iterable[Path], masks: Iterable[Path], trusted: bool
    ) -> None:
        self.namesakes: list[Path] = []
        self._trusted = trusted
        self._masks = set(map(files.absolute, masks))
        given = [image for image in dict.fromkeys(given) if not self._is_mask(image)]
        # Namesakes also go by their IDs, under which their contours are written.
        pairs = zip(image_ids(given), given, strict=True)
        by_id = {cells.folded(name): _Namesakes([image]) for name, image in pairs}
        self._given, self._known = by_id | self._by_name(given), self._by_name(known)
        self._within, self._places = cache(self._list), cache(self._places_for)
        self._last: tuple[Path | None, Path, list[dict[str, _Namesakes]]] = None, Path(), []

    def find(self, trace: RawCurve) -> Path | None:
        """The copy within the curve's own file is the last resort."""
        return self._elsewhere(trace) or (trace.file if trace.holds_image else None)

    def _elsewhere(self, trace: RawCurve) -> Path | None:
        if trace.file is not self._last[0]:  # one file may hold thousands
            self._last = trace.file, trace.file.parent, self._places(trace.file.parent)
        _, folder, places = self._last
        written = PureWindowsPath(trace.image) if trace.image else None
        # A path on another computer's share is not followed: that would go out on the network.
        if written and not written.drive.startswith("\\\\"):
            with suppress(OSError, ValueError):
                stated = Path(normpath(folder / written.as_posix()))
                if stated.is_file() and is_image(stated):
                    return stated
        if not places:
            return None
        own = trace.name or trace.file.stem
        names = [image_name(Path(written.name))] if written else []
        names += [own.replace("/", "_"), image_name(Path(own)), _ROLE.sub("", own)]
        for images in places:
            for name in names:
                if namesakes := images.get(cells.folded(name)):
                    image = namesakes.nearest(folder)
                    if image and images is self._known:
                        self.namesakes.append(image)
                        return image if self._trusted else None
                    return image
        return None

    def _places_for(self, folder: Path) -> list[dict[str, "_Namesakes"]]:
        above = files.absolute(folder).parent
        near = [folder, *(base / name for base in (folder, above) for name in _IMAGE_FOLDERS)]
        return list(filter(None, [self._given, *map(self._within, near), self._known]))

    def _list(self, folder: Path) -> dict[str, "_Namesakes"]:
        with suppress(InputError):
            return self._by_name(filter(is_image, files.files_in(folder, deep=False)))
        return {}

    def _is_mask(self, image: Path) -> bool:
        return bool(self._masks) and files.absolute(image) in self._masks

    def _by_name(self, images: Iterable[Path]) -> dict[str, "_Namesakes"]:
        index: dict[str, list[Path]] = {}
        for image in dict.fromkeys(images):
            if not self._is_mask(image):
                index.setdefault(cells.folded(image_name(image)), []).append(image)
        return {name: _Namesakes(namesakes) for name, namesakes in index.items()}


class _Namesakes:
    """Images of one name. There are thousands where each patient's folder has an IM0001."""

    def __init__(self, images: list[Path]) -> None:
        self._images = images
        self._by_start: dict[_Parts, list[Path]] = {}
        self._by_end: dict[_Parts, dict[_Parts, list[Path]]] = {}

    def nearest(self, folder: Path) -> Path | None:
        """The one whose folder's path begins, and then ends, most like this; None in a tie."""
        if len(self._images) == 1:
            return self._images[0]
        own = _parts(folder)
        self._by_start = self._by_start or _index(self._images, 1)
        start = _longest(own, self._by_start)
        if start not in self._by_end:
            self._by_end[start] = _index(self._by_start[start], -1)
        best, *others = self._by_end[start][_longest(own[::-1], self._by_end[start])][:2]
        return None if others and not best.parent.samefile(others[0].parent) else best


def _parts(folder: Path) -> _Parts:
    return files.absolute(folder).parts


def _index(images: Iterable[Path], direction: int) -> dict[_Parts, list[Path]]:
    """The images under every beginning, or every ending, of their folders' paths."""
    index: dict[_Parts, list[Path]] = {}
    for image in images:
        parts = _parts(image.parent)[::direction]
        for length in range(len(parts) + 1):
            index.setdefault(parts[:length], []).append(image)
    return index


def _longest(parts: _Parts, index: dict[_Parts, list[Path]]) -> _Parts:
    return next(parts[:k] for k in range(len(parts), -1, -1) if parts[:k] in index)
