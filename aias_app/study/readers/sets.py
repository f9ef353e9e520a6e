"""The agreement of two sets of specimens, paired by their IDs."""

from collections.abc import Sequence
from dataclasses import replace

from aias_app.curves.configuration import Configuration, Specimens, configurations
from aias_app.model.frozen import FrozenModel
from aias_app.progress import Progress, in_turn, unreported
from aias_app.study.build import build
from aias_app.study.editing import edits
from aias_app.study.measuring import Measured, measure_study
from aias_app.study.readers.agreement import Agreement, in_both
from aias_app.study.readers.tracings import of_tracings
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def of_sets(
    readers: tuple[str, str],
    first: Specimens,
    second: Specimens,
    model: FrozenModel | None = None,
    progress: Progress = unreported,
) -> Agreement:
    """Without a model, one is built from the whole of the first set."""
    own, theirs = ({each.name: each for each in configurations(s)} for s in (first, second))
    notes: list[str] = []
    names, partners = in_both(readers, own, theirs, notes)
    one = [own[name] for name in names]
    other = [_seen_as(theirs[name], each) for name, each in zip(partners, one, strict=True)]
    building, *measuring, tracing = in_turn(progress, [len(first)] * 4)
    model = model or build(first, None, building).frozen
    measured = list(map(_measured, (one, other), measuring))
    found = of_tracings(readers, one, other, measured, model, tracing)
    return replace(found, notes=[*notes, *found.notes])


def _seen_as(specimen: Configuration, other: Configuration) -> Configuration:
    """As the same specimen: of its name and side, and mirrored if that is."""
    return specimen.relabelled(
        name=other.name, mirrored=other.mirrored, identity=other.identity, shows=other.shows
    )


def _measured(specimens: Sequence[Configuration], progress: Progress) -> Measured:
    return measure_study(edits.add_specimens(Study(), map(Specimen.of, specimens)), progress)
