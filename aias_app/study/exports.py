"""The tables and the summary that a model gives."""

import json
from dataclasses import asdict
from pathlib import Path

from aias_app.about import __version__
from aias_app.formats.saving import write_text
from aias_app.formats.tabular import tables
from aias_app.model.frozen import Scored
from aias_app.model.result import Result


def write_marks(path: Path, scored: Scored) -> None:
    tables.write_marks(path, scored.names, scored.marks)


def write_scores(path: Path, scored: Scored) -> None:
    modes = [f"mode_{number + 1}" for number in range(scored.scores.shape[1])]
    columns = scored.names, scored.scores.tolist(), scored.residuals, scored.poor_fits
    rows = (
        (name, *scores, residual, int(poor))
        for name, scores, residual, poor in zip(*columns, strict=True)
    )
    tables.write_table(path, ["curve", *modes, "residual", "poor_fit"], rows)


def write_summary(path: Path, result: Result) -> None:
    left_out = result.leave_one_out
    summary = {
        "method": result.settings.method,
        "curves": len(result.curves),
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
