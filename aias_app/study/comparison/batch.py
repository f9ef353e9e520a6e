"""A whole comparison in one call, for the command line and the API."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Specimens, configurations
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.model.specimen_set import SpecimenSet
from aias_app.progress import Progress, in_turn, unreported
from aias_app.study.comparison import runs
from aias_app.study.comparison.assessment import MEASURES, Assessment, assess, with_strict
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.parallel import on_all_cores
from aias_app.study.state.ids import unused
from aias_app.study.state.run import Run

# A method's name, settings, a function from one structure's curves to their marks, a file of marks,
# or a kept run.
Entry = str | Settings | Callable[[list[Curve]], Any] | Path | Run
_WORTH_ALL_CORES = range(20, 1000)  # specimens: fewer are soon done, and more are slow to send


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
    first, second = in_turn(progress, [len(named), len(named) * strict])
    entries = [entry for _, entry in named]
    done: dict[str, Assessment] = {}
    for (name, entry), outcome in zip(
        named, _outcomes(specimens, entries, settings, first), strict=True
    ):
        if isinstance(outcome, Assessment):
            name = unused(name or outcome.name, done)
            done[name] = replace(outcome, run=replace(outcome.run, name=name))
        elif on_failure is None:
            raise outcome
        else:
            on_failure(f"Left out {name or getattr(entry, 'method', entry)}: {outcome}")
    if not done:
        raise InputError("no run could be made")
    assessed = with_strict([*done.values()], second) if strict else [*done.values()]
    comparison = Comparison(assessed, rank_by)
    if rank_by and rank_by != comparison.rank_by:
        raise InputError(f"the runs cannot be ranked by {rank_by}, which was not measured")
    return comparison


def _outcomes(
    specimens: Specimens, entries: Sequence[Entry], settings: Settings, progress: Progress
) -> list[Assessment | InputError]:
    """The classic search outlasts all the rest together, so they go on beside it."""
    job, slow = partial(_outcome, specimens, settings), [*map(_is_classic, entries)]
    order = sorted(range(len(entries)), key=lambda k: not slow[k])
    # A user's function may count on the state of this process.
    worth_it = any(slow) and len(specimens) in _WORTH_ALL_CORES and not any(map(callable, entries))
    least, outcomes = 2 if worth_it else len(entries) + 1, {}
    progress(0, len(entries) or 1)
    made = on_all_cores(job, [entries[k] for k in order], least, len(entries))
    for k, outcome in zip(order, made, strict=True):
        outcomes[k] = outcome
        progress(len(outcomes), len(entries))
    return [outcomes[k] for k in range(len(entries))]


def _is_classic(entry: Entry) -> bool:
    return getattr(entry, "method", entry) == "mdl-classic"


def _outcome(specimens: Specimens, settings: Settings, entry: Entry) -> Assessment | InputError:
    try:
        return assess(_run(specimens, entry, settings), specimens)
    except InputError as error:
        return error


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
