"""One hip, hand or chest: a row of every table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve, Side
from aias_app.study.state.film import Calibration
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading, Signature

Absence = Literal["not found", "not on the film", "excluded"]

UNREAD = Reading(status="to do")


@dataclass(frozen=True)
class Specimen:
    id: str
    readings: tuple[Reading, ...] = ()
    chosen: int = 0  # the reading that counts
    film: str | None = None
    side: Side | None = None
    subject: str = ""  # this and the visit are the film's, where they are empty
    visit: str = ""
    group: str = ""
    note: str = ""
    calibration: Calibration | None = None  # counts where no film has one
    absence: Absence | None = None  # why it is not analysed, whatever its readings say
    reason: str = ""  # for excluding it

    @classmethod
    def of(cls, traced: Curve | Configuration, **details: Any) -> "Specimen":
        """With one reading: what was read from a file, or generated."""
        whole = Configuration.of(traced) if isinstance(traced, Curve) else traced
        if (whole.spacing, whole.unit) != ((1.0, 1.0), "px"):
            details.setdefault("calibration", Calibration(whole.spacing, "file", unit=whole.unit))
        outlines = {name: Outline.of(curve) for name, curve in whole.curves.items()}
        return cls(whole.name, (Reading(outlines, whole.points),), **vars(whole.identity) | details)

    @property
    def reading(self) -> Reading:
        """The one that counts."""
        return self.readings[self.chosen] if self.readings else UNREAD

    @property
    def outlines(self) -> Mapping[str, Outline]:
        return self.reading.outlines

    @property
    def status(self) -> str:
        return self.absence or self.reading.status

    @property
    def blank(self) -> bool:
        """Whether it is only expected: nobody has traced or noted anything."""
        return self == Specimen(self.id, film=self.film, side=self.side)

    def revised(self, by: Signature | None = None, **values: Any) -> "Specimen":
        """With these fields set in the reading that counts.

        The search's reading, another reader's or a blind one stays as it is beside the revision.
        """
        old = self.reading
        if (new := replace(old, **values)) == old:
            return self
        new = replace(new, automatic=False)
        if by:
            new = replace(new, reader=by.reader, time=by.time)
        if not self.readings or old.automatic:
            return self.with_reading(new)
        if old.sample or old.reader not in ("", new.reader):
            return self.with_reading(replace(new, sample="", revises=True))
        readings = (*self.readings[: self.chosen], new, *self.readings[self.chosen + 1 :])
        return replace(self, readings=readings)

    def with_reading(self, reading: Reading) -> "Specimen":
        """With one more, which counts. What is traced is on the film."""
        absence = self.absence if self.absence == "excluded" else None
        readings = (*self.readings, reading)
        return replace(self, readings=readings, chosen=len(self.readings), absence=absence)
