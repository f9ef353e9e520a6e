"""Limited-memory BFGS on many independent problems at once.

SciPy's minimiser takes one problem at a time and cannot be paused between steps.
"""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from aias_app.curves.curve import Array

Evaluate = Callable[[Array, np.ndarray], tuple[Array, Array]]

_NEGLIGIBLE = 1e-16
_TINY = 1e-150


def descend(
    evaluate: Evaluate,
    start: Array,
    rounds: int,
    tolerance: float,
    reach: Callable[[Array], Array],
    memory: int,
) -> Iterator[tuple[Array, bool]]:
    """Yield the (p, d) points of p problems, and whether all have settled, after each round.

    `evaluate` takes the points and the rows of the problems that go on. It gives their costs and
    gradients, in variables whose Hessian is near the identity. `reach` gives the shares of their
    steps that can be trusted. No cost ever rises. A problem has settled when its next step
    promises less than `tolerance` of its cost.
    """
    point, reached, rows = start, start.copy(), np.arange(len(start))
    cost, gradient = evaluate(point, rows)
    pairs: deque[tuple[Array, ...]] = deque(maxlen=memory)
    scale, length = np.ones((len(point), 1)), np.ones((len(point), 1))
    for _ in range(rounds):
        step = -length * _newton_step(gradient, pairs, scale)
        going = np.vecdot(step, gradient) < -tolerance * cost - _NEGLIGIBLE
        if not going.all():
            if not going.any():
                yield reached, True
                return
            rows, point, step, cost, gradient, scale, length = (
                each[going] for each in (rows, point, step, cost, gradient, scale, length)
            )
            pairs = deque((tuple(each[going] for each in pair) for pair in pairs), memory)
        step *= reach(step)[:, None]
        new_cost, new_gradient = evaluate(point + step, rows)
        change = new_gradient - gradient
        bend = _dot(step, change)
        convex = bend > _TINY
        pairs.append((step, change, convex / np.maximum(bend, _TINY)))
        scale = np.where(convex, bend / (_dot(change, change) + _TINY), scale)
        better = (new_cost < cost)[:, None]
        point = np.where(better, point + step, point)
        gradient = np.where(better, new_gradient, gradient)
        cost = np.minimum(new_cost, cost)
        length = np.where(better, 1.0, 0.5 * length)
        reached[rows] = point
        yield reached, False


def _dot(a: Array, b: Array) -> Array:
    return np.vecdot(a, b)[:, None]


def _newton_step(gradient: Array, pairs: deque[tuple[Array, ...]], scale: Array) -> Array:
    """The two-loop recursion: the inverse Hessian that the pairs imply, times the gradient."""
    step, weights = gradient.copy(), []
    for move, change, inverse in reversed(pairs):
        weights.append(inverse * _dot(move, step))
        step -= weights[-1] * change
    step *= scale
    for (move, change, inverse), weight in zip(pairs, reversed(weights), strict=True):
        step += (weight - inverse * _dot(change, step)) * move
    return step
