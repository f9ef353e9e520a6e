"""What every kind of synthetic outline is drawn with. Points are complex numbers, y up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from aias_app.curves.curve import Array, Curve

Path = NDArray[np.complex128]

STEPS = 12  # points of a spline from one knot to the next
_T = np.arange(STEPS) / STEPS
_HERMITE = np.array(
    [(1 + 2 * _T) * (1 - _T) ** 2, _T * (1 - _T) ** 2, _T**2 * (3 - 2 * _T), _T**2 * (_T - 1)]
)


@dataclass(frozen=True, eq=False)
class Drawing:
    """An exact outline, and each landmark's index in it. A closed path ends on its first point."""

    path: Path
    landmarks: Mapping[str, int]
    closed: bool = False


def turn(degrees: float) -> complex:
    """The factor that rotates anticlockwise by this angle."""
    return complex(np.exp(1j * np.radians(degrees)))


def vary(rng: Generator, mean: float, deviation: float) -> float:
    """A normal draw kept within 2.5 deviations, so that no shape is a monster."""
    return mean + deviation * max(-2.5, min(2.5, rng.standard_normal()))


def jitter(rng: Generator, deviation: float) -> complex:
    """A small displacement in any direction."""
    return complex(vary(rng, 0, deviation), vary(rng, 0, deviation))


def spline(knots: Sequence[complex] | Path, headings: Mapping[int, complex] | None = None) -> Path:
    """A smooth path with knot k at index k·STEPS. `headings` sets its direction at some knots."""
    points = np.asarray(knots, dtype=complex)
    chords = np.diff(points)
    lengths = np.abs(chords)
    # The shorter of two chords says more about the direction at the knot between them.
    pull = chords / lengths**1.5
    tangents = np.concatenate([pull[:1], pull[:-1] + pull[1:], pull[-1:]])
    for knot, heading in (headings or {}).items():
        tangents[knot] = heading
    tangents /= np.abs(tangents)
    spans = np.stack([points[:-1], tangents[:-1] * lengths, points[1:], tangents[1:] * lengths], 1)
    return np.append(spans @ _HERMITE, points[-1])


def through(knots: Sequence[tuple[complex, str]], closed: bool = False) -> Drawing:
    """The spline through knots, of which those with a name are landmarks."""
    points = [point for point, _ in knots]
    landmarks = {name: index * STEPS for index, (_, name) in enumerate(knots) if name}
    if not closed:
        return Drawing(spline(points), landmarks)
    wrapped = spline([points[-1], *points, *points[:2]])
    return Drawing(wrapped[STEPS:-STEPS], landmarks, closed=True)


def bent(drawing: Drawing, rng: Generator, amount: float, wavelength: float) -> Drawing:
    """The drawing under a smooth random displacement of the plane."""
    waves, pushes = rng.standard_normal((2, 4, 2)) @ np.array([1, 1j])
    phases = (drawing.path[:, None] * waves).real * (2 * np.pi / wavelength)
    shift = np.sin(phases + rng.uniform(0, 2 * np.pi, 4)) @ pushes * (amount / 2)
    return Drawing(drawing.path + shift, drawing.landmarks, drawing.closed)


def on_screen(path: Path | complex) -> Array:
    """(..., 2) points with y down."""
    return np.stack([path.real, -path.imag], -1)


def traced(
    name: str,
    drawing: Drawing,
    rng: Generator,
    noise: float,
    unit: str = "px",
    count: int | None = None,
) -> Curve:
    """The drawing as a person might trace it, so that a point's index tells nothing.

    The number of points, their spacing and a closed curve's start are random, and the line
    wanders to either side with a standard deviation of `noise`.
    """
    arc = np.concatenate([[0], np.abs(np.diff(drawing.path)).cumsum()])
    count = count or int(rng.integers(170, 260))
    pace = np.exp(0.25 * _wander(rng, count, count // 5)) * rng.uniform(0.7, 1.3, count)
    along = np.concatenate([[0], pace.cumsum()]) / pace.sum() * arc[-1]
    start = rng.uniform(0, arc[-1]) if drawing.closed else 0.0
    marked = arc[list(drawing.landmarks.values())]
    if drawing.closed:
        points = np.interp((along + start) % arc[-1], arc, drawing.path)
        marked = (marked - start) % arc[-1]
    else:
        points = np.interp(along, arc, drawing.path)
    tangents = np.gradient(points)
    points += 1j * tangents / np.abs(tangents) * noise * _wander(rng, count + 1, 7)
    if drawing.closed:
        points[-1] = points[0]
    places = on_screen(np.interp(marked, along, points)).tolist()
    landmarks = {key: (x, y) for key, (x, y) in zip(drawing.landmarks, places, strict=True)}
    kept = points[:-1] if drawing.closed else points
    return Curve(name, on_screen(kept), drawing.closed, landmarks, unit=unit)


def traced_set(
    stem: str, count: int, seed: int, draw: Callable[[Generator], Drawing], noise: float
) -> list[Curve]:
    rng = np.random.default_rng(seed)
    return [traced(name, draw(rng), rng, noise) for name in numbered(stem, count)]


def _wander(rng: Generator, count: int, width: int) -> Array:
    """Noise of unit variance that is smooth over `width` samples."""
    window = np.hanning(width + 2)[1:-1]
    white = rng.standard_normal(count + width - 1)
    return np.convolve(white, window / np.linalg.norm(window), "valid")


def numbered(stem: str, count: int) -> list[str]:
    """Names that sort in their order."""
    return [f"{stem}_{number:0{max(2, len(str(count)))}}" for number in range(1, count + 1)]
