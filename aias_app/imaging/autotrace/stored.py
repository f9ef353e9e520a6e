"""The stored form of a searcher: numeric arrays, one of which is a JSON record of the rest.

Each part is stored with its kind. `_KINDS` is the schema: to change it needs a new `VERSION`.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from aias_app.curves.protocol import SOLE
from aias_app.curves.topology import Part, Topology
from aias_app.errors import InputError
from aias_app.imaging.autotrace.context.habit import Habit
from aias_app.imaging.autotrace.context.locator import Locator
from aias_app.imaging.autotrace.context.model import Appearance, Calibration, Context
from aias_app.imaging.autotrace.context.templates import Templates
from aias_app.imaging.autotrace.context.views import RAW_CHANNELS, Basis, Window
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.strip import FEATURES, LEVELS
from aias_app.imaging.autotrace.expert import Expert
from aias_app.imaging.autotrace.prior import MARKS, Prior
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.imaging.autotrace.shapes import Shapes

VERSION = 2
_MOST_CELLS = 4000  # in a view
_MOST_SPECIMENS = 100  # in an image
_KINDS: dict[str, tuple[type, str]] = {
    "searcher": (Searcher, "shapes edges context size side least count paired"),
    "shapes": (Shapes, "topology whole structures"),
    "topology": (Topology, "parts"),
    "part": (Part, "name kind count"),
    "prior": (Prior, "mean modes stability"),
    "edges": (EdgeModel, "prior experts template closed sizes end_margins rounds_bends"),
    "expert": (Expert, "filters biases weights"),
    "context": (Context, "digests basis locator appearance shading polarity calibration"),
    "basis": (Basis, "means axes"),
    "locator": (Locator, "templates sizes cells habit"),
    "habit": (Habit, "place spread mirrored"),
    "appearance": (Appearance, "window close_ups knots profiles spots"),
    "templates": (Templates, "marks step weights expert"),
    "window": (Window, "centre cell rows columns"),
    "calibration": (Calibration, "resemblance freedom spreads unsure scatter"),
    "complex": (complex, "real imag"),
}

Arrays = Mapping[str, np.ndarray]


def to_arrays(searcher: Searcher) -> dict[str, np.ndarray]:
    """They hold averages over the training images, and no image."""
    arrays: dict[int, np.ndarray] = {}
    record = json.dumps(_packed(searcher, arrays), default=np.generic.item)
    return {
        "version": np.array(VERSION),
        "record": np.frombuffer(record.encode(), np.uint8),
        **{str(number): array for number, array in enumerate(arrays.values())},
    }


def from_arrays(arrays: Arrays) -> Searcher:
    try:
        if arrays["version"] > VERSION:
            raise InputError("has an image search of a newer AIAS: update to use it")
        if arrays["version"] == 1:
            searcher = _version_1(arrays)
        else:
            record = json.loads(arrays["record"].tobytes(), parse_constant=int)  # refuses NaN
            searcher = _unpacked(record, arrays)
        if all(_checks(searcher)) and all(np.isfinite(array).all() for array in arrays.values()):
            return searcher
    except InputError:
        raise
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        pass
    raise InputError("is damaged: the parts of its image search do not fit together")


def _packed(value: Any, arrays: dict[int, np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[id(value)] = value
        return {"array": list(arrays).index(id(value))}
    if isinstance(value, Mapping):
        return {"named": {name: _packed(each, arrays) for name, each in value.items()}}
    if isinstance(value, tuple):
        return [_packed(each, arrays) for each in value]
    for kind, (cls, fields) in _KINDS.items():
        if isinstance(value, cls):
            return {kind: {name: _packed(getattr(value, name), arrays) for name in fields.split()}}
    return value


def _unpacked(record: Any, arrays: Arrays) -> Any:
    if isinstance(record, list):
        return tuple(_unpacked(each, arrays) for each in record)
    if not isinstance(record, dict):
        return record
    [(kind, content)] = record.items()
    if kind == "array":
        return arrays[str(content)]
    if kind == "named":
        return {name: _unpacked(each, arrays) for name, each in content.items()}
    cls, fields = _KINDS[kind]
    return cls(**{name: _unpacked(content[name], arrays) for name in fields.split()})


def _version_1(arrays: Arrays) -> Searcher:
    """The edges of one outline. It looked for a twin in every image."""
    prior = Prior(*(arrays[f"prior_{name}"] for name in ("mean", "modes", "stability")))
    layers = (
        [arrays[f"expert{k}_{name}"] for name in ("filters", "biases", "weights")]
        for k in range(len(LEVELS))
    )
    experts = tuple(Expert(filters, biases, own[:, None, None]) for filters, biases, own in layers)
    closed, sizes = bool(arrays["closed"]), arrays["sizes"]
    template, margins = arrays["template"], arrays["end_margins"]
    edges = EdgeModel(prior, experts, template, closed, sizes, margins, rounds_bends=False)
    shapes = Shapes(Topology.single(MARKS, closed), prior, {SOLE: prior})
    side: Any = (None, "left", "right")[int(arrays["side"])]
    return Searcher(shapes, {SOLE: edges}, None, abs(sizes.prod()) ** 0.5, side, 1, 2, paired=True)


def _checks(searcher: Searcher) -> Iterator[object]:
    shapes, topology = searcher.shapes, searcher.topology
    yield len(topology.names) == len(topology.parts) and searcher.side in (None, "left", "right")
    yield searcher.size > 0 and searcher.count in range(1, _MOST_SPECIMENS)
    yield _has_marks(shapes.whole, topology.count) and bool(searcher.edges or searcher.context)
    yield list(searcher.edges) == [part.name for part in topology.structures]
    for part in topology.structures:
        edges = searcher.edges[part.name]
        yield part.count == MARKS and part.closed == edges.closed
        yield _has_marks(edges.prior, MARKS) and _has_marks(shapes.structures[part.name], MARKS)
        yield edges.template.shape == (len(edges.template),) * 2
        yield edges.sizes.shape == edges.end_margins.shape == (2,) and (edges.sizes > 0).all()
        for expert, level in zip(edges.experts, LEVELS, strict=True):
            yield _reads(expert, len(level.marks), 1, 1, FEATURES)
    if searcher.context:
        yield from _context_checks(searcher.context, topology)


def _context_checks(context: Context, topology: Topology) -> Iterator[object]:
    basis, locator, appearance = context.basis, context.locator, context.appearance
    structures = {part.name for part in topology.structures}
    yield [each.shape for each in basis.means] == [(count,) for count in RAW_CHANNELS]
    yield tuple(map(len, basis.axes)) == RAW_CHANNELS
    yield locator.sizes.shape == (2,) and 0 < locator.sizes[0] <= locator.sizes[1]
    yield 0 < locator.cells <= _MOST_CELLS and context.calibration.resemblance > 0
    yield locator.habit.place.shape == locator.habit.spread.shape == (2,)
    yield (locator.habit.spread > 0).all() and 0 <= locator.habit.mirrored <= 1
    yield context.calibration.spreads.shape == (topology.count,)
    yield all(0 <= context.calibration.freedom[name] <= 1 for name in structures)
    yield context.shading.shape == (len(appearance.knots.marks), 9)
    yield appearance.close_ups.keys() <= structures == appearance.profiles.keys()
    for window in (appearance.window, *appearance.close_ups.values()):
        yield (
            window.rows > 1 and 2 < window.rows * window.columns <= _MOST_CELLS and window.cell != 0
        )
    profiles = (each for pair in appearance.profiles.values() for each in pair)
    for each in (*locator.templates, appearance.knots, appearance.spots, *profiles):
        count, _, _, channels = each.weights.shape
        yield (count, channels) == (len(each.marks), basis.channels) and each.step > 0
        yield each.expert is None or _reads(each.expert, *each.weights.shape)
        yield bool(np.isin(each.marks, range(topology.count)).all())


def _has_marks(prior: Prior, count: int) -> bool:
    return prior.mean.shape == prior.stability.shape == prior.modes.shape[:-1] == (count,)


def _reads(expert: Expert, marks: int, rows: int, columns: int, features: int) -> bool:
    filters = expert.filters.shape[1]
    shapes = expert.filters.shape, expert.biases.shape, expert.weights.shape
    return shapes == ((features, filters), (marks, filters), (marks, rows, columns, filters))
