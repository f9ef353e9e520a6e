"""The path across neighbouring profiles."""

import numpy as np

from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.edges.strip import OFFSETS


def crossings(evidence: Array, slack: float, closed: bool) -> tuple[Array, Array]:
    """The offset of the outline in each row, and its standard deviation."""
    belief = follow(evidence, slack, closed)
    offsets = belief @ OFFSETS
    return offsets, np.sqrt(np.maximum(belief @ OFFSETS**2 - offsets**2, 0))


def follow(evidence: Array, slack: float, closed: bool) -> Array:
    """(rows, offsets): where the outline crosses each row, given the evidence of all rows.

    A path costs its evidence and its sideways steps, of about `slack` offsets a row. All paths
    are weighed by their cost, so the answer lies near the cheapest and also tells how sure it is.
    """
    turn = np.exp(-np.abs(OFFSETS[:, None] - OFFSETS) / slack)
    turn /= turn[len(turn) // 2].sum()
    count = len(evidence)
    lead = count // 8 if closed else 0  # a run-up in place of the missing ends
    rows = evidence[np.arange(-lead, count + lead) % count]
    both_ways = np.stack([rows, rows[::-1]], 1)
    messages = np.empty_like(both_ways)
    message = np.ones(both_ways.shape[1:])
    for row, local in enumerate(both_ways):
        messages[row] = message
        message = (message * local) @ turn
        if row % 8 == 0:
            message /= message.sum(1, keepdims=True)
    belief = (rows * messages[:, 0] * messages[::-1, 1])[lead : lead + count]
    return belief / belief.sum(1, keepdims=True)
