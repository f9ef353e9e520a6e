"""The columns of a study's table, each with its definition."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from aias_app.curves.curve import Array
from aias_app.study.measurement_table import remarks
from aias_app.study.measuring import Measured
from aias_app.study.results.modelled import Modelled
from aias_app.study.results.variables import numbers, text_of
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

Kind = Literal["key", "record", "measurement", "mode", "covariate"]
OWN_UNIT = "as in unit"  # of a length, which is in mm on one film and in px on another
_CODE = re.compile(r"0\d+|\d{16,}")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    definition: str
    values: np.ndarray  # (m,) floats with NaN for none, or else texts
    unit: str = ""
    title: str = ""  # in a sentence or on an axis, where the name would not do

    @property
    def numeric(self) -> bool:
        return self.values.dtype != object

    @property
    def filled(self) -> np.ndarray:
        return ~np.isnan(self.values) if self.numeric else self.values != ""

    @property
    def label(self) -> str:
        return self.title or self.name


def texts(name: str, kind: Kind, definition: str, cells: Iterable[str | None]) -> Column:
    return Column(name, kind, definition, np.array([cell or "" for cell in cells], dtype=object))


def origin(specimen: Specimen) -> str:
    reading = specimen.reading
    if not reading.parts:
        return ""
    found = [each for each in specimen.readings if each.automatic]
    if any(each.same_tracing(reading) for each in found):
        return "automatic"
    if reading.confidence is not None:  # release 1 did not keep what the search had found
        return "corrected" if found else "reviewed"
    return "by hand" if reading.time else "imported"


def records(study: Study) -> list[Column]:
    """Whose each specimen is, and what became of it."""
    specimens = list(study.specimens.values())
    whose = [study.identity(each) for each in specimens]
    calibrations = [study.calibration(each) for each in specimens]
    causes = map(study.excluded_by, specimens)
    subjects = (who.subject or each.id for who, each in zip(whose, specimens, strict=True))
    return [
        texts("specimen", "key", "Its ID", study.specimens),
        texts("subject", "key", "Whose it is: the unit of every test and interval", subjects),
        texts("side", "key", "Left or right", (who.side for who in whose)),
        texts("visit", "key", "When it was taken", (who.visit for who in whose)),
        texts("film", "record", "The ID of its image", (each.film for each in specimens)),
        texts(
            "status",
            "record",
            "To do, to review, traced, checked, not found, not on the film or excluded."
            " Only the traced and the checked are analysed",
            map(study.status, specimens),
        ),
        texts("reason", "record", "Why it is excluded", (c.reason if c else "" for c in causes)),
        texts(
            "origin",
            "record",
            "Imported, by hand, automatic, corrected (automatic, then changed by a person), or"
            " reviewed (automatic, with no record of whether it was changed)",
            map(origin, specimens),
        ),
        texts(
            "reader",
            "record",
            "Who made the reading that counts",
            (each.reading.reader for each in specimens),
        ),
        texts(
            "calibration",
            "record",
            "Where the size of a pixel came from",
            (each.source if each else "none" for each in calibrations),
        ),
        Column(
            "magnification",
            "record",
            "What the pixel's size was divided by, to give lengths in the patient",
            np.array([each.magnification if each else np.nan for each in calibrations]),
        ),
        texts(
            "unit",
            "record",
            "Of its size and lengths; areas are in its square",
            (each.unit if each else "px" for each in calibrations),
        ),
    ]


def size(modelled: Modelled, rows: np.ndarray, count: int) -> Column:
    definition = "Centroid size: the RMS distance of its marks from their centre"
    values = _spread(modelled.scored.sizes, rows, count)
    return Column("size", "measurement", definition, values, OWN_UNIT, "Size")


def measurements(measured: Measured, ids: Sequence[str]) -> Iterator[Column]:
    found = [measured.rows.get(name) for name in ids]
    for each in measured.columns:
        values = np.array([row.values.get(each.name, np.nan) if row else np.nan for row in found])
        unit = each.unit(OWN_UNIT)
        yield Column(each.name, "measurement", each.definition, values, unit, each.title)
    if names := [each.name for each in measured.columns]:
        said = [remarks(row, names) if row else ("", "") for row in found]
        definition = "Why a measurement is missing or in doubt"
        yield texts("notes", "record", definition, (each[0] for each in said))
        definition = "The measurements whose construction a person has moved"
        yield texts("corrected", "record", definition, (each[1] for each in said))


def modes(modelled: Modelled, rows: np.ndarray, count: int) -> Iterator[Column]:
    scored = modelled.scored
    for k, share in enumerate(modelled.model.explained):
        definition = f"Its score on mode {k + 1}, which holds {share:.1%} of the model's variance"
        values = _spread(scored.scores[:, k], rows, count)
        yield Column(f"mode_{k + 1}", "mode", definition, values, "SD", f"Mode {k + 1}")
    definition = "What the modes leave unexplained: the RMS distance of its marks from theirs"
    residuals, included = (_spread(v, rows, count) for v in (scored.residuals, modelled.included))
    yield Column("residual", "record", definition, residuals, "% of size")
    definition = (
        "1 if its shape is analysed; 0 if it lacks a part, or is mirrored or a gross misfit"
    )
    yield Column("in_model", "record", definition, included)


def covariates(study: Study) -> Iterator[Column]:
    if any(groups := [each.group for each in study.specimens.values()]):
        yield texts("group", "covariate", "The group that it was put in", groups)
    for name in study.covariates:
        cells = list(map(text_of, map(study.covariate(name).get, study.specimens)))
        values, definition = numbers(cells), "From an attached table"
        # As a number, a code such as 007 or a long record number would lose digits.
        if values is None or any(map(_CODE.fullmatch, cells)):
            yield texts(name, "covariate", definition, cells)
        else:
            yield Column(name, "covariate", definition, values)


def _spread(values: np.ndarray, rows: np.ndarray, count: int) -> Array:
    spread = np.full(count, np.nan)
    spread[rows] = values
    return spread
