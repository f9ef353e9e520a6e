"""`aias results`"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from aias_app.cli.inputs import add_input_flags, files_read, report_reading
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.projects import load_study
from aias_app.cli.reporting import add_figures_flag, add_repeatable, earlier_results, write_figures
from aias_app.cli.searching import add_search_flags, read_settings, report
from aias_app.correspondence.methods import METHODS
from aias_app.errors import InputError
from aias_app.formats.saving import together
from aias_app.formats.tabular.tables import write_table
from aias_app.report import results_wording as wording
from aias_app.report import study_report
from aias_app.study.results import exports
from aias_app.study.results.analysis import Analysis, analyse, answers
from aias_app.study.results.table import StudyTable
from aias_app.study.state.report_plan import View
from aias_app.study.state.study import ModelFile

# An earlier run may have left these, and this one may not write them.
_OPTIONAL = ("tests.csv", "effects.csv", "table.csv", "table-columns.csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    several = partial(add_repeatable, parser)
    several("--covariates", "TABLE", "groups or numbers, by specimen, subject or visit", type=Path)
    several("--by", "COLUMN", "a covariate, side, visit, size or a measurement to test against")
    several("--adjust", "COLUMN", "what to hold equal in each test")
    add = parser.add_argument
    add("--against", default="", metavar="GROUP", help="the group that the others are set against")
    add("--model", type=Path, metavar="FILE", help="score on this frozen model")
    add("--method", choices=METHODS, default=argparse.SUPPRESS, help="of the study's own model")
    add = parser.add_argument_group("what is written").add_argument
    add("--wide", action="store_true", help="the table has a row a subject")
    add("--excel", action="store_true", help="the table is a workbook")
    add("--per-specimen", action="store_true", help="charts show each specimen's group or value")
    add("--modes", type=int, nargs=2, default=(1, 2), metavar="K", help="of the score plots")
    add("--hulls", action="store_true", help="around groups, in place of ellipses")
    add_figures_flag(add)
    add_search_flags(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    study, contents = load_study(args)
    model = ModelFile(args.model, args.mirror) if args.model else study.model_file
    if args.mirror and not args.model:
        raise InputError("--mirror needs --model; or end the IDs in _left and _right")
    study = replace(study, settings=read_settings(args, study.settings), model_file=model)
    with progress_bar("Measuring and modelling", "specimens") as progress:
        table = StudyTable.of_study(study, progress)
    views = dict.fromkeys(_analyses(args, table), _view(args, table))
    analyses = list(views := views or answers(table, study.report.views))
    inputs = [*files_read(args, contents), *args.covariates, *filter(None, [args.model])]
    with together(inputs, outdated=earlier_results(args.out, _OPTIONAL)):
        path = args.out / f"table.{'xlsx' if args.excel else 'csv'}"
        exports.write_study_table(path, table, args.wide)
        write_table(args.out / "counts.csv", *exports.count_rows(table))
        if analyses:
            write_table(args.out / "tests.csv", *exports.shape_test_rows(analyses))
            write_table(args.out / "effects.csv", *exports.effect_rows(analyses))
        with progress_bar("Drawing", "figures") as progress:
            sections = study_report.write_study_report(
                args.out / "report.html", table, views, args.per_specimen, progress=progress
            )
        write_figures(args, sections)
    report_reading(contents)
    report(table.modelled.scored.findings if table.modelled else ())
    say(*[f"There is no shape model: {table.unmodelled}"] * bool(table.unmodelled))
    for shape in (each.shape for each in analyses if each.shape):
        say(f"{wording.shape_outcome(shape)} {wording.classed(shape)}".strip())
    say(f"{wording.summary(table)} Written to {args.out}")


def _analyses(args: argparse.Namespace, table: StudyTable) -> list[Analysis]:
    if args.adjust and not args.by:
        raise InputError("--adjust needs --by, to say what is tested")
    # Of several variables, --against is meant for those that have such a group.
    having = [name for name in args.by if args.against in table.variable(name).levels] or args.by
    found = []
    with progress_bar("Testing", "variables") as progress:
        for done, name in enumerate(dict.fromkeys(args.by)):
            progress(done, len(args.by))
            found.append(analyse(table, name, args.adjust, args.against * (name in having)))
    return found


def _view(args: argparse.Namespace, table: StudyTable) -> View:
    most = max(2, len(table.modelled.model.modes) if table.modelled else 0)
    if not all(1 <= mode <= most for mode in args.modes):
        raise InputError(f"--modes: choose from 1 to {most}")
    across, up = args.modes
    return View((across - 1, up - 1), "hulls" if args.hulls else "ellipses")
