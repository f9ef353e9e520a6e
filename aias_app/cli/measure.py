"""`aias measure`: the measurements of a protocol, one row a specimen."""

import argparse
import math
from dataclasses import replace

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    has_reading_flags,
    load_specimens,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.errors import InputError
from aias_app.formats.pictures.images import readable_header
from aias_app.formats.protocol_file import read_protocol
from aias_app.formats.records import Contents
from aias_app.formats.saving import together
from aias_app.study.editing import edits
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.editing.importing import add_contents
from aias_app.study.editing.protocols import choose_protocol
from aias_app.study.editing.subjects import by_patients
from aias_app.study.measurement_table import export_measurements
from aias_app.study.measuring import constructions_of
from aias_app.study.results.inputs import lone_project
from aias_app.study.state.film import Calibration
from aias_app.study.state.study import Study
from aias_app.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_flags(parser)
    add = parser.add_argument_group("pictures").add_argument
    add("--overlays", action="store_true", help="write overlays.pdf too, to check each specimen")
    add("--whole-film", action="store_true", help="do not crop those to what is traced")
    add = parser.add_argument_group("calibration").add_argument
    add("--pixel-size", type=_positive, metavar="MM", help="for curves that have no calibration")
    add("--magnification", type=_positive, metavar="F", help="of films not corrected for it")


def run(args: argparse.Namespace) -> None:
    path, sheet = args.out / "measurements.csv", args.out / "overlays.pdf"
    project = _project(args)
    contents = Contents() if project else load_specimens(args)
    study = project or _calibrated(args, _imported(args, contents))
    if not constructions_of(study, insist=True):
        parts = listed(study.protocol.parts)
        raise InputError(f"nothing built in measures {parts}: give a --protocol with measurements")
    with together(files_read(args, contents), outdated=[sheet]):
        with progress_bar("Measuring", "specimens") as progress:
            measured = export_measurements(study, path, progress)
        if args.overlays or args.whole_film:
            from aias_app.report.overlays import save_contact_sheet

            with progress_bar("Drawing", "specimens") as progress:
                save_contact_sheet(study, [*study.specimens], sheet, not args.whole_film, progress)
    report_reading(contents)
    say(f"{measured}. Wrote {path}")


def _imported(args: argparse.Namespace, contents: Contents) -> Study:
    """With no row for a side that the files do not hold."""
    study = by_patients(add_contents(Study(), contents), contents.notes)
    if args.protocol:
        study = choose_protocol(study, read_protocol(args.protocol))
    traced = {name: each for name, each in study.specimens.items() if not each.blank}
    return replace(study, specimens=traced)


def _project(args: argparse.Namespace) -> Study | None:
    has_flags = has_reading_flags(args) or bool(args.pixel_size or args.magnification)
    study = lone_project(args.curves, has_flags)
    if study and not study.specimens:
        raise InputError(f"{args.curves[0]}: holds no curves")
    return study


def _calibrated(args: argparse.Namespace, study: Study) -> Study:
    if not (args.pixel_size or args.magnification):
        return study
    study = with_headers(study, study.specimens.values())
    specimens = []
    for specimen in study.specimens.values():
        calibration = study.calibration(specimen)
        if calibration is None:
            if not args.pixel_size:
                raise InputError(f"{specimen.id}: has no pixel size; add --pixel-size or --images")
            width, height = (args.pixel_size * step for step in study.scale(specimen)[0])
            calibration = Calibration((width, height), "command line")
        film = study.film_of(specimen)
        header = readable_header(film.path) if film and film.calibration else None
        if args.magnification and not (header and header.corrected):  # it applies only once
            calibration = replace(calibration, magnification=args.magnification)
        specimens.append(replace(specimen, calibration=calibration))
    bare = edits.update_films(study, study.films, calibration=None)
    return edits.put_specimens(bare, specimens)


def _positive(text: str) -> float:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 1e-6 < number < 1e6:
        raise argparse.ArgumentTypeError(f"{text!r} is no number between 0.000001 and 1000000")
    return number
