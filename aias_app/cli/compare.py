"""`aias compare`"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    load_specimens,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.projects import project_in, with_landmarks, with_patients
from aias_app.cli.reporting import add_figures_flag, add_repeatable, earlier_results, write_figures
from aias_app.cli.searching import add_search_flags, read_settings, report
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Configuration
from aias_app.errors import InputError
from aias_app.formats.records import Contents
from aias_app.formats.saving import together
from aias_app.model.sides import mirror
from aias_app.model.specimen_set import SpecimenSet
from aias_app.report import comparison_report, comparison_wording
from aias_app.study.comparison import runs
from aias_app.study.comparison.assessment import MEASURES
from aias_app.study.comparison.batch import Entry, compare
from aias_app.study.comparison.presets import EXPERIMENTS, verdicts
from aias_app.study.proposals import without_proposed
from aias_app.study.results.inputs import with_attached_subjects, with_tables
from aias_app.study.results.variables import Variable
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    several = partial(add_repeatable, parser)
    several(
        "--method", "M", f"{', '.join(METHODS)} (default: all)", choices=METHODS, dest="methods"
    )
    several("--experiment", "E", f"of the paper: {', '.join(EXPERIMENTS)}", choices=EXPERIMENTS)
    several("--import-marks", "FILE", "another tool's marks, as one more run", type=Path)
    several("--by", "COLUMN", "a column of --covariates to test shape against (default: all)")
    add = parser.add_argument
    add("--covariates", type=Path, metavar="TABLE", help="groups or numbers, by curve")
    add("--rank-by", choices=MEASURES, default="", metavar="MEASURE", help=", ".join(MEASURES))
    add("--no-strict", action="store_false", dest="strict", help="skip strict leave-one-out")
    add_figures_flag(add)
    add_search_flags(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    project = project_in(args)
    settings = read_settings(args, runs.unguided(project.settings))
    contents = load_specimens(args)
    specimens = without_proposed(with_landmarks(contents.specimens, project), project)
    study = _with_covariates(args, contents, project)
    specimens = with_attached_subjects(with_patients(args, specimens, contents), study)
    specimens = mirror(specimens) if args.mirror else specimens
    names = SpecimenSet.to_model(specimens, settings).names
    variables = _variables(args, contents, study, names)
    with progress_bar("Comparing", "steps") as progress:
        comparison = compare(
            specimens,
            _entries(args, specimens, settings),
            strict=args.strict,
            rank_by=args.rank_by,
            progress=progress,
            on_failure=say,
        )
    inputs = [*files_read(args, contents), *args.import_marks, *filter(None, [args.covariates])]
    with together(inputs, outdated=earlier_results(args.out)):
        comparison_report.write_comparison(args.out / "comparison.csv", comparison)
        with progress_bar("Drawing", "figures") as progress:
            path, claims = args.out / "report.html", bool(args.experiment)
            sections = comparison_report.write_report(
                path, comparison, variables, progress, claims=claims
            )
        write_figures(args, sections)
    report_reading(contents)
    report(comparison.ranked[0].findings)
    for verdict in verdicts(comparison.runs) if args.experiment else ():
        say(f"{verdict.claim}: {verdict.outcome} ({verdict.measured})")
    say(
        *comparison_wording.cautions(comparison),
        f"{comparison_wording.outcome(comparison)} Written to {args.out}",
    )


def _entries(
    args: argparse.Namespace, specimens: list[Configuration], settings: Settings
) -> list[Entry]:
    landmarks = runs.has_landmarks(specimens)
    if runs.possible(args.methods, landmarks) != args.methods:
        raise InputError("hand-built needs landmarks: give them with --landmarks")
    methods = args.methods or ([] if args.experiment else runs.all_methods(specimens))
    plans = [runs.plan(replace(settings, method=method)) for method in methods]
    plans += [plan for key in args.experiment for plan in EXPERIMENTS[key].plans(landmarks)]
    imported = [runs.run_of_file(path, specimens, settings) for path in args.import_marks]
    return [*dict.fromkeys(plan.settings for plan in plans), *imported]


def _with_covariates(args: argparse.Namespace, contents: Contents, project: Study) -> Study:
    """A study that holds the project's covariates and the table's, for the specimens read."""
    read = {each.name: Specimen.of(each) for each in contents.specimens}
    study = replace(project, specimens={**read, **project.specimens})
    return with_tables(study, filter(None, [args.covariates]), contents.notes)


def _variables(
    args: argparse.Namespace, contents: Contents, study: Study, names: list[str]
) -> list[Variable]:
    columns = [name for name in study.covariates if name.casefold() != "subject"]
    if missing := [name for name in args.by if name not in columns]:
        raise InputError(f"--by: the covariates have no column {listed(missing)}")
    variables = []
    for name in args.by or columns:
        try:
            variables.append(Variable.of(name, study.covariate(name), names))
        except InputError as error:
            contents.notes.append(f"Not tested: {error}")
    return variables
