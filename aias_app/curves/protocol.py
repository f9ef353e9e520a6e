"""What is traced on each specimen of a study."""

from dataclasses import dataclass

from aias_app.curves.construction import Construction

# The name of a specimen's only structure, where nobody has named it.
SOLE = "outline"


@dataclass(frozen=True)
class Structure:
    name: str = SOLE
    closed: bool | None = None  # None leaves it to each tracing
    landmarks: tuple[str, ...] = ()  # in their order along the curve
    guide: str = ""  # what to trace, in a sentence


@dataclass(frozen=True)
class FreePoint:
    """A landmark that lies on no structure."""

    name: str
    guide: str = ""


@dataclass(frozen=True)
class Protocol:
    name: str = ""
    structures: tuple[Structure, ...] = (Structure(),)
    points: tuple[FreePoint, ...] = ()
    paired: bool = False  # each film shows a left specimen and a right one
    measurements: tuple[Construction, ...] = ()  # each after those that it is made from

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the structures, then of the free points."""
        return (*(each.name for each in self.structures), *(each.name for each in self.points))

    @property
    def noun(self) -> str:
        """Those who trace one curve of each specimen need no other word for it."""
        return "curve" if len(self.structures) == 1 and not self.points else "specimen"

    def guide(self, part: str) -> str:
        parts: tuple[Structure | FreePoint, ...] = (*self.structures, *self.points)
        return next((each.guide for each in parts if each.name == part), "")

    def structure(self, name: str) -> Structure | None:
        return next((each for each in self.structures if each.name == name), None)
