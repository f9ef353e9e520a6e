"""Everything that a project holds, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve, Identity, Point, Side
from aias_app.curves.protocol import Protocol
from aias_app.study.state.covariates import Covariate, Holder, holders, spellings
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.reading import Reading
from aias_app.study.state.report_plan import ReportPlan
from aias_app.study.state.run import Run
from aias_app.study.state.specimen import Specimen


@dataclass(frozen=True)
class ModelFile:
    """A saved model, on which the specimens are scored in place of one of their own."""

    path: Path
    mirror: bool = False  # curves that look like its other side


@dataclass(frozen=True)
class Study:
    """Made and changed by the functions of `editing`, which keep each table in natural order."""

    films: Mapping[str, Film] = field(default_factory=dict)
    specimens: Mapping[str, Specimen] = field(default_factory=dict)
    runs: Mapping[str, Run] = field(default_factory=dict)
    covariates: Mapping[str, Covariate] = field(default_factory=dict)
    protocol: Protocol = field(default_factory=Protocol)
    settings: Settings = field(default_factory=Settings)
    model_file: ModelFile | None = None
    report: ReportPlan = field(default_factory=ReportPlan)

    @property
    def empty(self) -> bool:
        return not (self.films or self.specimens or self.runs)

    def film_of(self, specimen: Specimen) -> Film | None:
        return None if specimen.film is None else self.films.get(specimen.film)

    def specimens_on(self, film: str) -> list[Specimen]:
        return [self.specimens[name] for name in self._by_film.get(film, ())]

    def with_revised(self, specimens: Mapping[str, Specimen]) -> "Study":
        """With new versions of specimens that stay on their films, which need no new index."""
        revised = replace(self, specimens={**self.specimens, **specimens})
        vars(revised)["_by_film"] = self._by_film
        return revised

    def identity(self, specimen: Specimen) -> Identity:
        """A film shows one person, so its ID stands for a subject who has none."""
        subject, visit = specimen.subject, specimen.visit
        if film := self.film_of(specimen):
            subject, visit = subject or film.subject or film.id, visit or film.visit
        return Identity(subject, specimen.side, visit)

    def covariate(self, name: str) -> dict[str, str]:
        """A column's value for each specimen that has one."""
        column, found = self.covariates[name], {}
        spelt = spellings(column.values())
        for specimen, wider in self._holders.items():
            if text := next(filter(None, map(column.get, wider)), None):
                found[specimen] = spelt[text]
        return found

    def calibration(self, specimen: Specimen) -> Calibration | None:
        film = self.film_of(specimen)
        return (film and film.calibration) or specimen.calibration

    def scale(self, specimen: Specimen) -> tuple[Point, str]:
        """The units per step in x and in y, and the unit's name."""
        if calibration := self.calibration(specimen):
            return calibration.spacing, calibration.unit
        film = self.film_of(specimen)
        return (1.0, film.aspect if film else 1.0), "px"

    def excluded_by(self, specimen: Specimen) -> Specimen | Film | None:
        """Itself or else its film, if a person has excluded that. It holds the `reason`."""
        if specimen.absence == "excluded":
            return specimen
        film = self.film_of(specimen)
        return film if film and film.status == "excluded" else None

    def excluded(self, specimen: Specimen) -> bool:
        return specimen.absence == "excluded" or specimen.film in self._excluded_films

    def status(self, specimen: Specimen) -> str:
        """Its absence, its film's exclusion, or else the status of the reading that counts."""
        return "excluded" if self.excluded(specimen) else specimen.status

    def admits(self, specimen: Specimen) -> bool:
        """Whether it is finished and meant for the model. An outline may still have a `defect`."""
        return specimen.reading.finished and not (specimen.absence or self.excluded(specimen))

    def missing(self, specimen: Specimen) -> list[str]:
        """The protocol's parts that it lacks."""
        present = specimen.reading.parts
        return [name for name in self.protocol.parts if name not in present]

    @cached_property
    def admitted(self) -> list[Specimen]:
        return [each for each in self.specimens.values() if self.admits(each)]

    @cached_property
    def side(self) -> Side | None:
        """The side that the model shows: the right one, unless only left ones are labelled."""
        sides = {each.side for each in self.admitted}
        return "right" if "right" in sides else "left" if "left" in sides else None

    def mirrored(self, specimen: Specimen, side: Side | None) -> bool:
        """Whether it must be mirrored to look like one of this side."""
        film = self.film_of(specimen)
        reversed_film = film is not None and film.mirrored
        return bool(side and specimen.side) and (specimen.side != side) != reversed_film

    def configuration(
        self, specimen: Specimen, side: Side | None = None, reading: Reading | None = None
    ) -> Configuration:
        """A reading's usable parts in the protocol's order: calibrated, and mirrored to `side`."""
        reading, protocol = reading or specimen.reading, self.protocol
        shared = self.mirrored(specimen, side), *self.scale(specimen), self.identity(specimen)
        curves = {
            each.name: outline.curve(specimen.id, *shared)
            for each in protocol.structures
            if (outline := reading.outlines.get(each.name)) and not outline.defect
        }
        points = {
            p.name: reading.points[p.name] for p in protocol.points if p.name in reading.points
        }
        return Configuration(specimen.id, curves, points, *shared)

    def configurations(self, side: Side | None = None) -> list[Configuration]:
        """What enters a model of `side`, by default the study's own."""
        found = (self.configuration(each, side or self.side) for each in self.admitted)
        return [each for each in found if each.curves or each.points]

    def curves(self, side: Side | None = None, structure: str | None = None) -> list[Curve]:
        """Their curves of one structure, by default the protocol's first."""
        structure = structure or self.protocol.parts[0]
        whole = self.configurations(side)
        return [each.curves[structure] for each in whole if structure in each.curves]

    @cached_property
    def _holders(self) -> dict[str, list[Holder]]:
        return {s.id: holders(s.id, s.film, self.identity(s)) for s in self.specimens.values()}

    @cached_property
    def _excluded_films(self) -> set[str]:
        return {film.id for film in self.films.values() if film.status == "excluded"}

    @cached_property
    def _by_film(self) -> dict[str | None, list[str]]:
        found: dict[str | None, list[str]] = {}
        for specimen in self.specimens.values():
            found.setdefault(specimen.film, []).append(specimen.id)
        return found
