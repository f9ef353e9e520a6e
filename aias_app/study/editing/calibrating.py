"""Edits that give films, and curves that have no film, the size of their pixels."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.formats.pictures.images import Header, read_header, readable_header
from aias_app.progress import Progress, unreported
from aias_app.study.editing import edits
from aias_app.study.editing.films import adopt_headers, checked
from aias_app.study.state.film import Calibration
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

SOURCES = {
    "header": "From the header",
    "detector": "From the header, at the detector: lengths are magnified",
    "ruler": "From a ruler",
    "marker ball": "From a marker ball",
    "magnification": "From a magnification of {magnification:g}",
    "file": "From the imported file",
}

# A film's calibration, given its header; None where the way of calibrating does not apply to it.
Rule = Callable[[Header], Calibration | None]


@dataclass(frozen=True)
class KnownLength:
    """A rule from something of known length on one image. It suits images taken alike."""

    span: float  # in widths of a pixel
    length: float  # mm
    source: str
    on: Header | None = None  # of that image; with none, every image is taken to be alike

    def __post_init__(self) -> None:
        if not (0 < self.span < math.inf and 0 < self.length < math.inf):
            raise InputError(f"The {self.source} needs a length above zero.")

    def __call__(self, header: Header) -> Calibration | None:
        """Where both headers state a pixel size, what carries over is the magnification."""
        own = self.on
        if own and own.spacing and header.spacing and _stated_alike(own, header):
            return self.at(header.aspect, header.spacing[0] / own.spacing[0])
        return self.at(header.aspect) if _same_grid(own, header) else None

    def at(self, aspect: float, ratio: float = 1.0) -> Calibration:
        width = ratio * self.length / self.span
        return Calibration((width, width * aspect), self.source)


@dataclass(frozen=True)
class Magnified:
    """A rule that divides the pixel size at the detector by a factor.

    Without `pixel`, that size is the header's. A header that may be corrected already is passed
    over, for a magnification must apply only once.
    """

    factor: float
    pixel: float | None = None  # mm across
    on: Header | None = None  # of the image that `pixel` is true of

    def __call__(self, header: Header) -> Calibration | None:
        size = header.spacing if header.at_detector else None
        if self.pixel:
            is_alike = _same_grid(self.on, header)
            size = (self.pixel, self.pixel * header.aspect) if is_alike else None
        return Calibration(size, "magnification", self.factor) if size else None


def _stated_alike(one: Header, other: Header) -> bool:
    return (one.at_detector, one.corrected) == (other.at_detector, other.corrected)


def _same_grid(one: Header | None, other: Header) -> bool:
    """Else nothing tells that a pixel of one is as large as a pixel of the other."""
    if one is None:
        return True
    return sorted(one.size) == sorted(other.size) and one.spacing == other.spacing


def span(start: Point, end: Point, aspect: float) -> float:
    """A distance in widths of a pixel."""
    return math.hypot(end[0] - start[0], (end[1] - start[1]) * aspect)


def describe(calibration: Calibration) -> str:
    text = SOURCES.get(calibration.source)
    return text.format(**vars(calibration)) if text else calibration.source


def with_headers(study: Study, specimens: Iterable[Specimen]) -> Study:
    """Note the pixel size of these specimens' films, which may not have been read yet."""
    bare = {each.film for each in specimens if each.film and not study.calibration(each)}
    return adopt_headers(study, {n: readable_header(study.films[n].path) for n in bare})


def calibrations(
    study: Study,
    films: Iterable[str],
    rule: Rule,
    progress: Progress = unreported,
) -> dict[str, Calibration]:
    """Reads each film's header. Those unreadable, replaced or skipped by the rule are left out."""
    names, found = list(films), {}
    for done, name in enumerate(names):
        progress(done, len(names))
        with suppress(InputError):
            film = study.films[name]
            if calibration := rule(checked(film, read_header(film.path))):
                found[name] = calibration
    return found


def calibrate_films(study: Study, found: Mapping[str, Calibration]) -> Study:
    films = {
        name: replace(film, calibration=found[name]) if name in found else film
        for name, film in study.films.items()
    }
    return replace(study, films=films)


def calibrate_specimens(study: Study, ids: Iterable[str], measured: KnownLength) -> Study:
    """For curves without a film."""

    def aspect(name: str) -> float:
        (width, height), _ = study.scale(study.specimens[name])
        return height / width

    changed = (replace(study.specimens[n], calibration=measured.at(aspect(n))) for n in ids)
    return edits.put_specimens(study, changed)
