"""A whole comparison in one call, for the command line and the API."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.progress import Progress, unreported
from aias_app.study.comparison import runs
from aias_app.study.comparison.assessment import MEASURES, Assessment, assess, with_strict
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.state.ids import unused
from aias_app.study.state.run import Run

# A method's name, settings, a function from curves to their marks, a file of marks, or a kept run.
Entry = str | Settings | Callable[[list[Curve]], Any] | Path | Run


def compare(
    curves: Sequence[Curve],
    methods: Iterable[Entry] | Mapping[str, Entry] | None = None,
    settings: Settings = runs.UNGUIDED,
    *,
    strict: bool = False,
    rank_by: str = "",
    progress: Progress = unreported,
    on_failure: Callable[[str], object] | None = None,
) -> Comparison:
    """Run and assess each entry, by default every method; a mapping gives the runs their names.

    `settings` serve the entries that bring none. With `on_failure`, a run that cannot be made is
    reported to it and left out.
    """
    check_curves(curves, FEWEST_CURVES, same_unit=settings.alignment == "rigid")
    if rank_by and rank_by not in MEASURES:
        raise InputError(f"there is no measure {rank_by}: choose from {', '.join(MEASURES)}")
    if methods is None:
        methods = runs.possible(METHODS, bool(runs.landmark_names(curves)))
    named = list(methods.items()) if isinstance(methods, Mapping) else [("", m) for m in methods]
    done: dict[str, Assessment] = {}
    for number, (name, entry) in enumerate(named):
        progress(number, len(named))
        try:
            run = _run(curves, entry, settings)
            run = replace(run, name=unused(name or run.name, done))
            assessment = assess(run, curves)
            done[run.name] = with_strict(assessment) if strict else assessment
        except InputError as error:
            if on_failure is None:
                raise
            on_failure(f"Left out {name or getattr(entry, 'method', entry)}: {error}")
    if not done:
        raise InputError("no run could be made")
    comparison = Comparison(list(done.values()), rank_by)
    if rank_by and rank_by != comparison.rank_by:
        raise InputError(f"the runs cannot be ranked by {rank_by}, which was not measured")
    return comparison


def _run(curves: Sequence[Curve], entry: Entry, settings: Settings) -> Run:
    if isinstance(entry, Run):  # in the order of the other runs, so that curves pair up
        names = runs.result_of(entry, curves).names
        rows = dict(zip(names, entry.positions, strict=True))
        order = tuple(curve.name for curve in curves)
        return replace(entry, curves=order, positions=np.array([rows[name] for name in order]))
    if isinstance(entry, Path):
        return runs.run_of_file(entry, curves, settings)
    if isinstance(entry, str):
        entry = replace(settings, method=entry)
    if isinstance(entry, Settings):
        return runs.completed(curves, runs.plan(entry))
    blind = [replace(curve, landmarks={}) for curve in curves]  # they are what it is judged by
    started = time.perf_counter()
    marks = entry(blind)
    seconds = time.perf_counter() - started
    name = getattr(entry, "__name__", "")
    return runs.run_of_marks(
        name if name.isidentifier() else "Own", curves, marks, settings, seconds
    )
