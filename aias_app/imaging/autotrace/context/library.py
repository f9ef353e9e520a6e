"""The views of training images. They take most of the time, and are kept for the next training."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.context.locator import whole_image
from aias_app.imaging.autotrace.context.networks import Networks
from aias_app.imaging.autotrace.context.plan import WHOLE, Plan
from aias_app.imaging.autotrace.context.views import Basis, Grey, View, Window, learn_basis, look
from aias_app.imaging.autotrace.marking import Marked
from aias_app.imaging.autotrace.pyramid import Extent, Pyramid
from aias_app.progress import Progress

_FOUNDERS = 4  # the first specimens, from which the basis is learnt
_VIEWS = 4  # of the first specimen; later ones get fewer
_JITTER = 0.05  # of a view's size and turn, as the search's own will be off
_MOVED = 3.0  # cells
_OUTDATED = 0.3  # a view whose cell differs by this share from what is now wanted


@dataclass(frozen=True, eq=False)
class Views:
    """Of one specimen."""

    extent: Extent
    polarity: int  # that the networks were shown
    grey: Grey
    close: Mapping[str | None, Sequence[View]]
    image: Sequence[View]  # of the whole image: as it is, and mirrored

    def each(self, change: Callable[[View], View]) -> "Views":
        close = {name: list(map(change, views)) for name, views in self.close.items()}
        return replace(self, close=close, image=list(map(change, self.image)))


class Library:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._basis: Basis | None = None
        self._raw: dict[Hashable, Views] = {}  # of the founders
        self._reduced: dict[Hashable, Views] = {}
        self._images: dict[Hashable, Sequence[View]] = {}  # the last, for a second specimen on it

    @property
    def basis(self) -> Basis:
        if self._basis is None:
            founders = self._raw.values()
            seen = [view for each in founders for view in (*each.close[WHOLE][:3], each.image[0])]
            self._basis = learn_basis(seen)
        return self._basis

    def fill(
        self,
        marked: Sequence[Marked],
        plan: Plan,
        read: Callable[[Hashable], Pyramid],
        progress: Progress,
    ) -> Array:
        """View those that are new, each in the polarity of those before. Gives the mean shading."""
        wanted, total = set(map(_key, marked)), np.zeros((1, 1))
        self._reduced = {key: views for key, views in self._reduced.items() if key in wanted}
        if any(not plan.windows.keys() <= each.close.keys() for each in self._raw.values()):
            self._raw = {}
        for rank, each in enumerate(marked):
            progress(rank, len(marked))
            knots = each.marks[plan.knots]
            if not self._holds(each, plan):
                pyramid = read(each.example.film)
                grey = Grey.of(pyramid, plan.posed(WHOLE, each.marks, each.mirrored))
                is_negative = np.sum(total * grey.shading(knots)) < 0
                self._add(each, pyramid.negative() if is_negative else pyramid, plan, rank)
            total = total + (self._reduced.get(_key(each)) or self._raw[_key(each)]).grey.shading(
                knots
            )
        return total / len(marked)

    def _holds(self, marked: Marked, plan: Plan) -> bool:
        views = self._reduced.get(_key(marked)) or self._raw.get(_key(marked))
        if views is None or not plan.windows.keys() <= views.close.keys():
            return False
        for name in plan.windows:
            had, wanted = views.close[name][0].window, plan.posed(name, marked.marks, False)
            moved = abs(had.centre - wanted.centre) > _MOVED * abs(wanted.cell)
            if moved or abs(had.cell / wanted.cell - 1) > _OUTDATED:
                return False
        return True

    def _add(self, marked: Marked, pyramid: Pyramid, plan: Plan, rank: int) -> None:
        """The first specimens are viewed most often, each time a little differently."""
        random, close = np.random.default_rng(rank), {}
        count = max(round(_VIEWS / (1 + rank) ** 0.7), 1)
        for name in plan.windows:
            exact = plan.posed(name, marked.marks, marked.mirrored)
            jitters = random.normal(size=(count, 2, 2)) @ [1, 1j]
            windows = (
                replace(
                    exact,
                    centre=exact.centre + 0.4 * shift * exact.cell,
                    cell=exact.cell * np.exp(_JITTER * pose),
                )
                for shift, pose in jitters
            )
            close[name] = [self._look(pyramid, window) for window in windows]
        grey = Grey.of(pyramid, plan.posed(WHOLE, marked.marks, marked.mirrored))
        key, film = _key(marked), (marked.example.film, pyramid.polarity)
        if film not in self._images:
            window = whole_image(pyramid, plan.image_cells)
            mirrored = replace(window, centre=-window.centre.conjugate(), mirrored=True)
            self._images = {film: [self._look(pyramid, each) for each in (window, mirrored)]}
        views = Views(pyramid.extent, pyramid.polarity, grey, close, self._images[film])
        if len(self._raw) < _FOUNDERS:
            self._raw[key], self._reduced, self._basis = views, {}, None
        else:
            self._reduced[key] = self._reduce(views)

    def views(self, marked: Marked) -> Views:
        key = _key(marked)
        if key not in self._reduced:
            self._reduced[key] = self._reduce(self._raw[key])
        return self._reduced[key]

    def _look(self, pyramid: Pyramid, window: Window) -> View:
        return look(self.networks, pyramid, window).typed(np.float16)

    def _reduce(self, views: Views) -> Views:
        return views.each(lambda view: self.basis.reduce(view).typed(np.float16))


def _key(marked: Marked) -> Hashable:
    """A corrected outline keeps its views, unless it has moved."""
    return marked.example.film, marked.example.specimen.name, marked.mirrored
