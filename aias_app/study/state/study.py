"""Everything that a project holds, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Curve, Point, Side
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.outline import Outline
from aias_app.study.state.run import Run


@dataclass(frozen=True)
class Template:
    """The landmarks that a project asks for, in their order along the curve."""

    name: str = ""
    landmarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class ModelFile:
    """A saved model, on which the curves are scored in place of one of their own."""

    path: Path
    mirror: bool = False  # curves that look like its other side


@dataclass(frozen=True)
class Study:
    """Made and changed by the functions of `edits`, which keep each table in natural order."""

    films: Mapping[str, Film] = field(default_factory=dict)
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    runs: Mapping[str, Run] = field(default_factory=dict)
    covariates: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # column, ID, text
    template: Template = Template()
    settings: Settings = field(default_factory=Settings)
    model_file: ModelFile | None = None

    @property
    def empty(self) -> bool:
        return not (self.films or self.outlines or self.runs)

    def film_of(self, outline: Outline) -> Film | None:
        return None if outline.film is None else self.films.get(outline.film)

    def outlines_on(self, film: str) -> list[Outline]:
        return list(self._by_film.get(film, ()))

    def calibration(self, outline: Outline) -> Calibration | None:
        film = self.film_of(outline)
        return (film and film.calibration) or outline.calibration

    def scale(self, outline: Outline) -> tuple[Point, str]:
        """The units per step in x and in y, and the unit's name."""
        if calibration := self.calibration(outline):
            return calibration.spacing, calibration.unit
        film = self.film_of(outline)
        return (1.0, film.aspect if film else 1.0), "px"

    def excluded_by(self, outline: Outline) -> Outline | Film | None:
        """Itself or else its film, if a person has excluded that. It holds the `reason`."""
        if outline.status == "excluded":
            return outline
        film = self.film_of(outline)
        return film if film and film.status == "excluded" else None

    def excluded(self, outline: Outline) -> bool:
        return self.excluded_by(outline) is not None

    def admits(self, outline: Outline) -> bool:
        """Whether it is finished and meant for the model. It may still have a `defect`."""
        return not (outline.automatic or outline.status == "to do" or self.excluded(outline))

    @cached_property
    def side(self) -> Side | None:
        """The side that the model shows: the right one, unless only left ones are labelled."""
        sides = {each.side for each in self.outlines.values() if self.admits(each)}
        return "right" if "right" in sides else "left" if "left" in sides else None

    def curve(self, outline: Outline, side: Side | None = None) -> Curve:
        """Any outline as a calibrated curve, mirrored if it is not of `side`."""
        mirrored = side is not None and outline.side not in (None, side)
        return outline.curve(*self.scale(outline), mirrored)

    def curves(self, side: Side | None = None) -> list[Curve]:
        """The curves that enter a model of `side`, by default the study's own."""
        side = side or self.side
        usable = (each for each in self.outlines.values() if self.admits(each) and not each.defect)
        return [self.curve(each, side) for each in usable]

    @cached_property
    def _by_film(self) -> dict[str | None, list[Outline]]:
        found: dict[str | None, list[Outline]] = {}
        for outline in self.outlines.values():
            found.setdefault(outline.film, []).append(outline)
        return found
