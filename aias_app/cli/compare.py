"""`aias compare`"""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    load_curves,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.searching import add_search_flags, read_settings, report
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import mirror
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats.records import Contents
from aias_app.formats.results import is_result
from aias_app.formats.saving import together
from aias_app.formats.tabular.covariates import read_covariates
from aias_app.report import document, wording
from aias_app.report.export import FORMATS, save_chart
from aias_app.study.cohort import Variable
from aias_app.study.comparison import runs
from aias_app.study.comparison.assessment import MEASURES
from aias_app.study.comparison.batch import Entry, compare
from aias_app.study.comparison.presets import EXPERIMENTS, verdicts
from aias_app.study.editing.covariates import add_covariates, covariate_columns
from aias_app.study.project.file import is_project, read_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import listed

Columns = dict[str, Mapping[str, str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def several(flag: str, metavar: str, text: str, **details: Any) -> None:
        parser.add_argument(
            flag, action="append", default=[], metavar=metavar, help=text, **details
        )

    several("--method", "M", f"{', '.join(METHODS)} (default: all)", choices=METHODS)
    several("--experiment", "E", f"of the paper: {', '.join(EXPERIMENTS)}", choices=EXPERIMENTS)
    several("--import-marks", "FILE", "another tool's marks, as one more run", type=Path)
    several("--by", "COLUMN", "a column of --covariates to test shape against (default: all)")
    add = parser.add_argument
    add("--covariates", type=Path, metavar="TABLE", help="groups or numbers, by curve")
    add("--rank-by", choices=MEASURES, default="", metavar="MEASURE", help=", ".join(MEASURES))
    add("--no-strict", action="store_false", dest="strict", help="skip strict leave-one-out")
    add(
        "--pins", action="store_true", help="landmarks guide every search, and not hand-built alone"
    )
    add("--figures", choices=FORMATS, help="also write each figure as a file of its own")
    add_search_flags(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    settings = read_settings(args, Settings.method)
    settings = replace(settings, use_landmarks=args.pins and settings.use_landmarks)
    contents = load_curves(args)
    curves, columns = _read(args, contents)
    variables = _variables(args, contents, columns)
    with progress_bar("Comparing", "runs") as progress:
        comparison = compare(
            curves,
            _entries(args, curves, settings),
            strict=args.strict,
            rank_by=args.rank_by,
            progress=progress,
            on_failure=say,
        )
    inputs = [*files_read(args, contents), *args.import_marks, *filter(None, [args.covariates])]
    with together(inputs, outdated=list(filter(is_result, (args.out / "figures").glob("*")))):
        document.write_comparison(args.out / "comparison.csv", comparison)
        with progress_bar("Drawing", "figures") as progress:
            document.write_report(args.out / "report.html", comparison, variables, progress)
        charts = document.charts(comparison, variables) if args.figures else ()
        for number, chart in enumerate(charts, 1):
            save_chart(chart, args.out / "figures" / f"figure-{number}.{args.figures}")
    report_reading(contents)
    report(comparison.ranked[0].findings)
    for verdict in verdicts(comparison.runs) if args.experiment else ():
        say(f"{verdict.claim}: {verdict.outcome} ({verdict.measured})")
    say(*wording.cautions(comparison), f"{wording.outcome(comparison)} Written to {args.out}")


def _entries(args: argparse.Namespace, curves: list[Curve], settings: Settings) -> list[Entry]:
    landmarks = bool(runs.landmark_names(curves))
    if runs.possible(args.method, landmarks) != args.method:
        raise InputError("hand-built needs landmarks: give them with --landmarks")
    methods = args.method or ([] if args.experiment else runs.possible(METHODS, landmarks))
    plans = [runs.plan(replace(settings, method=method)) for method in methods]
    plans += [plan for key in args.experiment for plan in EXPERIMENTS[key].plans(landmarks)]
    imported = [runs.run_of_file(path, curves, settings) for path in args.import_marks]
    return [*dict.fromkeys(plan.settings for plan in plans), *imported]


def _read(args: argparse.Namespace, contents: Contents) -> tuple[list[Curve], Columns]:
    """A project brings its covariates, and its landmarks even if they guide no model of its own."""
    curves, columns = contents.curves, dict[str, Mapping[str, str]]()
    if len(args.curves) == 1 and is_project(args.curves[0]):
        study = read_project(args.curves[0])
        columns = {name: study.covariate(name) for name in study.covariates}
        if not args.landmarks:
            placed = {curve.name: curve.landmarks for curve in study.curves()}
            curves = [replace(c, landmarks=placed[c.name]) for c in curves]
    if args.covariates:
        study = Study(specimens={curve.name: Specimen.of(curve) for curve in curves})
        attached, unmatched = covariate_columns(study, read_covariates(args.covariates))
        if not any(attached.values()):
            raise InputError(f"{args.covariates}: no ID ({listed(unmatched)}) is a curve's")
        if unmatched:
            contents.notes.append(f"{args.covariates}: no curve is named {listed(unmatched)}")
        study = add_covariates(study, attached)
        columns |= {name: study.covariate(name) for name in study.covariates}
    return mirror(curves) if args.mirror else curves, columns


def _variables(args: argparse.Namespace, contents: Contents, columns: Columns) -> list[Variable]:
    if missing := [name for name in args.by if name not in columns]:
        raise InputError(f"--by: the covariates have no column {listed(missing)}")
    variables = []
    for name in args.by or columns:
        try:
            variables.append(Variable.of(name, columns[name], [c.name for c in contents.curves]))
        except InputError as error:
            contents.notes.append(f"Not tested: {error}")
    return variables
