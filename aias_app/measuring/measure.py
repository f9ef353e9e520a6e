"""Carrying out a protocol's constructions on a specimen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import Complex, as_complex, as_points
from aias_app.curves.configuration import Configuration
from aias_app.curves.construction import Construction, renamed
from aias_app.curves.curve import Array, Curve, Point, defect, opposite
from aias_app.measuring.femur.cortices import Brightness
from aias_app.measuring.figures import Contour, Figure, Line, Spot, Unmeasurable
from aias_app.measuring.kinds import columns, fault, what_each_gives
from aias_app.measuring.memory import Memory
from aias_app.measuring.step import CURVE, KINDS, NUMBERS, POINT, Step
from aias_app.threads import one_blas_thread

Constructions = tuple[Construction, ...]
Pixels = Callable[[], np.ndarray | None]  # a film's, read only if a construction needs them

TRIED = 8  # specimens, to tell whether an unnamed structure is a femur


@dataclass(frozen=True, eq=False)
class Measurements:
    """Keyed by the measurements' names, but for `grips`, which is keyed like corrections.

    Lengths are in the specimen's unit and angles in degrees. A measurement without a value has a
    note that says why, and so has a doubtful one. Lines and points are in the specimen's own
    coordinates. Measurements that rest on one line share its array.
    """

    values: Mapping[str, float] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    corrected: frozenset[str] = frozenset()  # those that rest on a point that a person has moved
    constructions: Mapping[str, list[Array]] = field(default_factory=dict)  # (n, 2) lines
    grips: Mapping[str, Point] = field(default_factory=dict)  # the points that can be moved

    def measures_by_note(self) -> dict[str, list[str]]:
        """Each distinct note, with the measurements that it is about."""
        return {
            note: [name for name in self.notes if self.notes[name] == note]
            for note in self.notes.values()
        }


def measure(
    specimen: Curve | Configuration,
    constructions: Iterable[Construction] | None = None,
    *,
    other: Configuration | None = None,
    corrections: Mapping[str, Point] | None = None,
    film: Pixels | np.ndarray | None = None,
    show: str = "",
    memories: defaultdict[str, Memory] | None = None,
) -> Measurements:
    """By default, take the built-in measurements that suit its structures.

    `other` is the specimen on the other side of the same film. `show` names a step of any
    kind whose lines, or reason, are wanted as well. `memories`, by structure, speed up the next
    call for the same film.
    """
    whole = Configuration.of(specimen) if isinstance(specimen, Curve) else specimen
    steps = built_in([whole], insist=True) if constructions is None else tuple(constructions)
    scale = np.array(whole.spacing)
    placed = {name: _place(point, scale) for name, point in (corrections or {}).items()}
    brightness = None if film is None else _brightness(film, scale)
    memories = defaultdict(Memory) if memories is None else memories
    figures, reasons = _traced(whole, other, brightness, memories)
    with one_blas_thread():
        done = _carry_out(steps, figures, reasons, placed)

    names = [column.name for column in columns(steps)]
    made = [name for name in names if name in done and name in figures]
    doubts = {name: f"Doubtful: {'; '.join(d)}" for name in made if (d := done[name].doubts)}
    notes = {name: note for name in names if (note := reasons.get(name) or doubts.get(name))}
    drawn = {name: [*done[name].basis, *done[name].lines] for name in made}
    if show in figures:
        drawn[show] = [*done[show].basis, *done[show].lines, *_lines(figures[show])]
    elif show in reasons:
        notes[show] = reasons[show]
    own = {id(line): as_points(line) / scale for lines in drawn.values() for line in lines}
    grips = {name: at for step in done.values() for name, at in step.grips.items()}
    return Measurements(
        {name: float(figures[name]) for name in made},  # type: ignore[arg-type]
        notes,
        frozenset(name for name in made if done[name].corrected),
        {name: [own[id(line)] for line in lines] for name, lines in drawn.items()},
        {
            name: (at.real / whole.spacing[0], at.imag / whole.spacing[1])
            for name, at in grips.items()
        },
    )


def measure_all(
    specimens: Sequence[Configuration], constructions: Iterable[Construction] | None = None
) -> Iterator[Measurements]:
    """The left and right specimens of a subject and visit are taken to share a film."""
    steps = built_in(specimens, insist=True) if constructions is None else tuple(constructions)
    by_identity = {each.identity: each for each in specimens if each.identity.subject}
    for each in specimens:
        side = each.identity.side
        other = by_identity.get(replace(each.identity, side=opposite(side))) if side else None
        yield measure(each, steps, other=other)


def built_in(specimens: Iterable[Configuration], insist: bool = False) -> Constructions:
    """The built-in measurements that suit these specimens, judging by the first few.

    A femur must look like one, unless the caller insists on having something to measure.
    """
    tried = list(islice((each for each in specimens if each.curves), TRIED))
    names = {name.casefold(): name for each in tried for name in (*each.points, *each.curves)}
    for protocol in (protocols.WHOLE_HIP, protocols.WHOLE_LEG, protocols.CHEST):
        if all(structure.name in names for structure in protocol.structures):
            return renamed(
                protocol.measurements, {n: names[n] for n in protocol.parts if n in names}
            )
    structures = {name for each in tried for name in each.curves}
    femur = structures.pop() if len(structures) == 1 else names.get(protocols.FEMUR)
    if femur is None:
        return ()
    steps = renamed(protocols.PROXIMAL_FEMUR.measurements, {protocols.FEMUR: femur})
    found = (measure(each, steps).values for each in tried)
    return steps if insist or 2 * sum(map(bool, found)) >= len(tried) else ()


def _carry_out(
    steps: Constructions,
    figures: dict[str, Figure],
    reasons: dict[str, str],
    corrections: Mapping[str, complex],
) -> dict[str, Step]:
    """Adds each step's result to `figures`, or else why it has none to `reasons`."""
    sorts = {name: CURVE if isinstance(each, Contour) else POINT for name, each in figures.items()}
    gives = what_each_gives(steps)
    done: dict[str, Step] = {}
    for each in steps:
        step = Step(each.name, each.number, corrections)
        try:
            if problem := fault(each, [sorts.get(name) for name in each.inputs]):
                raise Unmeasurable(f"The step {each.name} {problem}")
            kind = KINDS[each.kind]
            if not kind.lenient and (lost := [n for n in each.inputs if n not in figures]):
                raise Unmeasurable(reasons.get(lost[0], f"No {lost[0]} is traced or placed"))
            figures[each.name] = kind.make(step, *map(figures.get, each.inputs))
        except Unmeasurable as reason:
            figures.pop(each.name, None)
            reasons[each.name] = str(reason)
        for name in filter(done.__contains__, each.inputs):
            _inherit(step, done[name], drawn=sorts[name] in NUMBERS and gives[each.name] in NUMBERS)
        sorts[each.name], done[each.name] = gives[each.name], step
    return done


def _lines(figure: Figure) -> list[Complex]:
    match figure:
        case Spot():
            return [np.array([figure.at])]
        case Line():
            return [np.array([figure.start, figure.end])]
        case Contour():
            return [figure.path]
    return []


def _inherit(step: Step, source: Step, drawn: bool) -> None:
    """A number that is made from numbers is `drawn` with their lines."""
    lines = [*source.basis, *(source.lines if drawn else ()), *step.basis]
    step.basis = list({id(line): line for line in lines}.values())
    step.doubts = list(dict.fromkeys([*source.doubts, *step.doubts]))
    step.corrected |= source.corrected


def _traced(
    specimen: Configuration,
    other: Configuration | None,
    film: Brightness | None,
    memories: Mapping[str, Memory],
) -> tuple[dict[str, Figure], dict[str, str]]:
    """The figures that constructions start from, and why any structure is none."""
    scale = np.array(specimen.spacing)
    twins = _points(other) if other and other.spacing == specimen.spacing else {}
    figures: dict[str, Figure] = {
        name: Spot(place, twins.get(name)) for name, place in _points(specimen).items()
    }
    reasons = {}
    for name, curve in specimen.curves.items():
        # A straight structure is no shape to model, but it can be measured.
        if (problem := defect(curve.points)) and problem != "is a straight line":
            reasons[name] = f"The {name} {problem}"
        else:
            landmarks = {key: _place(point, scale) for key, point in curve.landmarks.items()}
            figures[name] = Contour(
                as_complex(curve.points * scale), curve.closed, landmarks, film, memories[name]
            )
    return figures, reasons


def _points(specimen: Configuration) -> dict[str, complex]:
    points = {
        f"{structure}: {name}": point
        for structure, curve in specimen.curves.items()
        for name, point in curve.landmarks.items()
    }
    scale = np.array(specimen.spacing)
    return {name: _place(at, scale) for name, at in (points | dict(specimen.points)).items()}


def _place(point: Point, scale: Array) -> complex:
    return complex(point[0] * scale[0], point[1] * scale[1])


def _brightness(film: Pixels | np.ndarray, scale: Array) -> Brightness:
    read = cache(film if callable(film) else lambda: film)

    def at(places: Complex) -> Array:
        if (pixels := read()) is None:
            return np.full(places.shape, np.nan)
        rows, columns = np.rint(places.imag / scale[1]), np.rint(places.real / scale[0])
        inside = (
            (rows >= 0) & (rows < pixels.shape[0]) & (columns >= 0) & (columns < pixels.shape[1])
        )
        found = pixels[(rows * inside).astype(int), (columns * inside).astype(int)]
        return np.where(inside, found, np.nan)

    return at
