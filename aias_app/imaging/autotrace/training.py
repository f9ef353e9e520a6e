"""Learn a searcher from traced images, and learn again at little cost as more are traced."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from aias_app.correspondence.matcher import Matcher
from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Side
from aias_app.imaging.autotrace.context.calibration import calibrate
from aias_app.imaging.autotrace.context.library import Library
from aias_app.imaging.autotrace.context.model import Context
from aias_app.imaging.autotrace.context.networks import Networks
from aias_app.imaging.autotrace.context.plan import plan_views
from aias_app.imaging.autotrace.context.training import TemplateTrainer
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.training import EdgeTrainer
from aias_app.imaging.autotrace.marking import Example, Marked, mark
from aias_app.imaging.autotrace.pyramid import Pyramid
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.imaging.autotrace.shapes import Shapes, learn_shapes
from aias_app.progress import Progress, in_turn, unreported
from aias_app.threads import one_blas_thread

_FIRST, _LATEST = 60, 100  # examples that are kept of a larger number
# The examples and the steps for the edges: beside the context, and alone.
_EDGES_BESIDE, _EDGES_ALONE = (20, 400), (100, 1800)
_GROWTH = 1.5  # in the number of examples, from which the edges are learnt anew
_SLID = 0.25  # of its size: marks that have moved this far are other marks
_EDGE_SHARES, _TEACHING_SHARES = 6, 3  # of the progress, where viewing a specimen is one
_MOST = 0.8  # the share of examples that makes a rule

_Outlines = Sequence[tuple[Hashable, Complex]]  # of one structure: each film, and the marks on it


class Learner:
    """Without networks it learns the edges alone."""

    def __init__(self, networks: Networks | None) -> None:
        self._library = Library(networks) if networks else None
        self._edges: dict[str, EdgeModel] = {}
        self._edges_from: dict[str, _Outlines] = {}

    def learn(
        self,
        examples: Sequence[Example],
        paired: bool = False,
        matchers: Mapping[str, Matcher] | None = None,
        progress: Progress = unreported,
    ) -> Searcher:
        """Give new examples last. `progress` may raise, to cancel. See `mark` for `matchers`."""
        examples = [*examples[:_FIRST], *examples[_FIRST:][-_LATEST:]]
        with one_blas_thread():
            topology, marked = mark(examples, matchers or {}, both_ways=not self._library)
            shapes = learn_shapes(np.array([each.marks for each in marked]), topology)
            factors = [abs(shapes.whole.pose(each.marks)[0]) for each in marked]
            size = float(np.median(np.divide(factors, [m.example.extent.size for m in marked])))
            count, paired = _specimens_an_image(marked, paired)
            edges, context = self._learn(marked, shapes, size, count, progress)
        least = count if paired else 1
        return Searcher(shapes, edges, context, size, _side(marked), least, count, paired)

    def _learn(
        self, marked: Sequence[Marked], shapes: Shapes, size: float, count: int, progress: Progress
    ) -> tuple[dict[str, EdgeModel], Context | None]:
        library, loaders = self._library, {m.example.film: m.example.load for m in marked}
        read = lru_cache(1)(lambda film: Pyramid(loaders[film]()))
        if library is None:
            return self._learn_edges(marked, shapes, lambda m: read(m.example.film), progress), None

        def upright(each: Marked) -> Pyramid:
            pyramid = read(each.example.film)
            return pyramid if library.views(each).polarity > 0 else pyramid.negative()

        viewing, on_edges, teaching = in_turn(
            progress, [len(marked), _EDGE_SHARES, _TEACHING_SHARES]
        )
        plan = plan_views(shapes, size, several=count > 1)
        shading = library.fill(marked, plan, read, viewing)
        specimens = [(each, library.views(each)) for each in marked]
        edges = self._learn_edges(marked, shapes, upright, on_edges)
        trainer = TemplateTrainer(plan, specimens)
        return edges, Context(
            library.networks.digests,
            library.basis,
            trainer.locator(),
            trainer.with_experts(teaching),
            shading,
            polarity=1 if sum(views.polarity for _, views in specimens) >= 0 else -1,
            calibration=calibrate(trainer, shapes, specimens, edges, upright),
        )

    def _learn_edges(
        self,
        marked: Sequence[Marked],
        shapes: Shapes,
        image_of: Callable[[Marked], Pyramid],
        progress: Progress,
    ) -> dict[str, EdgeModel]:
        most, steps = _EDGES_BESIDE if self._library else _EDGES_ALONE
        marked, topology = marked[:most], shapes.topology
        outlines = {
            name: [(each.example.film, each.marks[topology.slices[name]]) for each in marked]
            for name in shapes.structures
        }
        trainers = {
            part.name: EdgeTrainer(shapes.structures[part.name], part.closed, len(marked), steps)
            for part in topology.structures
            if not (
                self._library and _alike(self._edges_from.get(part.name, ()), outlines[part.name])
            )
        }
        for done, each in enumerate(marked):
            progress(done * _EDGE_SHARES // (2 * len(marked)), _EDGE_SHARES)
            for name, trainer in trainers.items():
                trainer.add(image_of(each), each.marks[topology.slices[name]], each.mirrored)
        for done, (name, trainer) in enumerate(trainers.items(), len(trainers)):
            progress(done * _EDGE_SHARES // (2 * len(trainers)), _EDGE_SHARES)
            self._edges[name], self._edges_from[name] = trainer.finish(), outlines[name]
        return {name: self._edges[name] for name in outlines}


def _alike(old: _Outlines, new: _Outlines) -> bool:
    """Whether the edges that were learnt from the old still serve: they gain little from a film."""
    return len(old) <= len(new) < _GROWTH * len(old) and all(
        film == same and np.abs(before - now).max() < _SLID * before.std()
        for (film, before), (same, now) in zip(old, new, strict=False)
    )


def _specimens_an_image(marked: Sequence[Marked], paired: bool) -> tuple[int, bool]:
    """How many to look for, and whether they are a left one and a right one."""
    films: dict[Hashable, dict[Example, bool]] = {}
    for each in marked:
        films.setdefault(each.example.film, {}).setdefault(each.example, each.mirrored)
    most = max(map(len, films.values()))
    if paired or (most == 2 and any(len(set(film.values())) == 2 for film in films.values())):
        return 2, True
    return most, False


def _side(marked: Sequence[Marked]) -> Side | None:
    """The side of the mean shape, if the examples that have a side agree on it."""
    sides = [(each.example.specimen.identity.side, each.mirrored) for each in marked]
    rights = [(side == "right") != mirrored for side, mirrored in sides if side]
    share = np.mean(rights) if rights else 0.5
    return "right" if share >= _MOST else "left" if 1 - share >= _MOST else None
