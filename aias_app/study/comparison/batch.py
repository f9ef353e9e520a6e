"""A whole comparison in one call, for the command line and the API."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Specimens, configurations
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.model.specimen_set import SpecimenSet
from aias_app.progress import Progress, unreported
from aias_app.study.comparison import runs
from aias_app.study.comparison.assessment import MEASURES, Assessment, assess, with_strict
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.state.ids import unused
from aias_app.study.state.run import Run

# A method's name, settings, a function from one structure's curves to their marks, a file of marks,
# or a kept run.
Entry = str | Settings | Callable[[list[Curve]], Any] | Path | Run


def compare(
    curves: Specimens,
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
    specimens = configurations(curves)
    held = SpecimenSet.to_model(specimens, settings)
    for part in held.topology.structures:
        with held.naming(part.name):
            check_curves(held.curves(part.name), FEWEST_CURVES, same_unit=False)
    if rank_by and rank_by not in MEASURES:
        raise InputError(f"there is no measure {rank_by}: choose from {', '.join(MEASURES)}")
    if methods is None:
        methods = runs.all_methods(specimens)
    named = list(methods.items()) if isinstance(methods, Mapping) else [("", m) for m in methods]
    done: dict[str, Assessment] = {}
    steps = len(named) * (1 + strict)
    for number, (name, entry) in enumerate(named):
        progress(number, steps)
        try:
            run = _run(specimens, entry, settings)
            run = replace(run, name=unused(name or run.name, done))
            done[run.name] = assess(run, specimens)
        except InputError as error:
            if on_failure is None:
                raise
            on_failure(f"Left out {name or getattr(entry, 'method', entry)}: {error}")
    if not done:
        raise InputError("no run could be made")
    assessed = list(done.values())
    if strict:
        assessed = with_strict(
            assessed, lambda folds, total: progress(len(named) * (total + folds) // total, steps)
        )
    comparison = Comparison(assessed, rank_by)
    if rank_by and rank_by != comparison.rank_by:
        raise InputError(f"the runs cannot be ranked by {rank_by}, which was not measured")
    return comparison


def _run(specimens: Specimens, entry: Entry, settings: Settings) -> Run:
    if isinstance(entry, Run):  # in the order of the other runs, so that specimens pair up
        return _reordered(entry, specimens)
    if isinstance(entry, Path):
        return runs.run_of_file(entry, specimens, settings)
    if isinstance(entry, str):
        entry = replace(settings, method=entry)
    if isinstance(entry, Settings):
        return runs.completed(specimens, runs.plan(entry))

    def marks_of(_: str, curves: list[Curve]) -> runs.Marks:
        return entry([replace(curve, landmarks={}) for curve in curves])  # they judge it

    name = getattr(entry, "__name__", "")
    name = name if name.isidentifier() else "Own"
    return runs.run_of_marks(name, specimens, marks_of, settings, timed=True)


def _reordered(run: Run, specimens: Specimens) -> Run:
    rank = {each.name: row for row, each in enumerate(specimens)}
    positions = tuple(
        each.positions[np.argsort([rank[curve.name] for curve in each.curves])]
        for each in runs.result_of(run, specimens).structures.values()
    )
    return replace(run, curves=tuple(sorted(run.curves, key=rank.__getitem__)), positions=positions)
