"""The tables and the summary that a model gives."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from aias_app.about import __version__
from aias_app.curves.curve import Array, Identity
from aias_app.curves.polyline import path as path_of
from aias_app.curves.topology import Topology
from aias_app.formats.saving import write_text
from aias_app.formats.tabular import tables
from aias_app.model.result import Result
from aias_app.model.scored import Scored
from aias_app.study.state.study import Study


def write_marks(path: Path, scored: Scored) -> None:
    parts = scored.model.topology.parts
    labels = [(part.name, part.count) for part in parts if len(parts) > 1]
    tables.write_marks(path, scored.names, scored.marks, structures=labels)


def write_shape(path: Path, topology: Topology, marks: Array, unit: str = "") -> None:
    if len(topology.parts) == 1:
        tables.write_points(path, marks, unit)
    else:
        tables.write_structures(
            path, {p.name: path_of(marks[own], p.closed) for p, own in topology}, unit
        )


def write_scores(path: Path, scored: Scored, study: Study | None = None) -> None:
    """Specimens with no scores come last. Given their study, each of its specimens has a row."""
    modes = [f"mode_{k + 1}" for k in range(scored.scores.shape[1])]
    header = ["curve", *modes, "residual", "poor_fit", "subject", "side", "visit", "size", "unit"]
    names, notes = list(scored.names), list(_notes(scored))
    for name, who, status in _unscored(scored, study or Study()):
        names.append(name)
        notes.append((None, who.subject, who.side, who.visit, None, None, status))
    figures = np.full((len(names), len(modes) + 1), np.nan)
    figures[: len(scored.names)] = np.column_stack([scored.scores, scored.residuals])
    tables.write_figures(path, [*header, "status"], names, figures, notes)


def _notes(scored: Scored) -> Iterator[tuple[object, ...]]:
    held = scored.specimen_set
    columns = scored.poor_fits.tolist(), scored.sizes.tolist(), held.whole.tolist()
    for row, (specimen, poor, size, whole) in enumerate(
        zip(scored.specimens, *columns, strict=True)
    ):
        who = specimen.identity
        status = "scored" if whole else f"scored without {', '.join(held.lacking(row))}"
        yield int(poor), who.subject, who.side, who.visit, size, specimen.unit, status


def _unscored(scored: Scored, study: Study) -> Iterator[tuple[str, Identity, str]]:
    too_little = scored.specimen_set.unscored
    yield from ((each.name, each.identity, "too few parts") for each in too_little)
    reached = {*scored.names, *(each.name for each in too_little)}
    for name, each in study.specimens.items():
        if name not in reached:
            yield (
                name,
                study.identity(each),
                "not scored" if study.admits(each) else study.status(each),
            )


def write_summary(path: Path, result: Result) -> None:
    left_out = result.leave_one_out
    summary = {
        "method": result.settings.method,
        "curves": len(result.specimens),
        "parts": [asdict(part) for part in result.topology.parts],
        "dl": result.dl,
        "converged": result.converged,
        "seconds": result.seconds,
        "history": result.history[:, :2].tolist(),
        "curves_in_model": int(result.included.sum()),
        "explained": result.model.explained.tolist(),
        "leave_one_out": {
            "errors": left_out.mean.tolist(),
            "curves": len(left_out.rows),
            "sampled": left_out.sampled,
        },
        "coverage": {**asdict(result.coverage), "collapsed": result.coverage.collapsed},
        "findings": {finding.kind: finding.curves for finding in result.findings},
        "settings": asdict(result.settings),
        "version": __version__,
    }
    write_text(path, json.dumps(summary, indent=1) + "\n")
