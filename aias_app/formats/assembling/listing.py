"""Points that a file merely lists may follow an outline, or be landmarks in no such order."""

from collections.abc import Sequence

import numpy as np

from aias_app.curves.curve import Array
from aias_app.formats import limits
from aias_app.formats.records import NO_POINTS, Contents, Question, RawCurve

READINGS: dict[str | int, str] = {
    "outlines": "Outlines, in their order",
    "landmarks": "Landmarks, each on its own",
}
_FEWEST_TO_JUDGE = 8
_SMOOTH = 0.3  # the mean cosine of the turns of an outline
_SAMPLE = 20


def settle(traces: Sequence[RawCurve], answer: str | None, contents: Contents) -> None:
    """Turn curves into free points if that is the answer, or if listed points zigzag."""
    listed = [trace for trace in traces if trace.is_listed or (answer and not trace.is_points)]
    if not listed:
        return
    guessed = not answer and all(_zigzags(trace.points) for trace in listed[:_SAMPLE])
    answer = answer or ("landmarks" if guessed else "outlines")
    text = "What are these points?"
    contents.questions.append(Question("read_as", text, READINGS, answer, guessed=guessed))
    for trace in listed if answer == "landmarks" else ():
        prefix = "LM" if trace.is_listed or not trace.structure else f"{trace.structure}_"
        placed = {
            f"{prefix}{k}": (x, y)
            for k, (x, y) in enumerate(trace.points.tolist(), 1)
            if abs(x) + abs(y) < limits.COORDINATE
        }
        trace.landmarks, trace.points = {**trace.landmarks, **placed}, NO_POINTS
        trace.structure *= not trace.is_listed


def _zigzags(points: Array) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(points @ [1, 1j])
        turns = np.cos(np.angle(steps[1:] * steps[:-1].conj()))
        return len(points) >= _FEWEST_TO_JUDGE and bool(
            np.nansum(turns) < _SMOOTH * np.isfinite(turns).sum()
        )
