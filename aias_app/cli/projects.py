"""What a command takes from a project among its inputs, beyond the specimens."""

import argparse
from dataclasses import replace

from aias_app.cli.inputs import has_reading_flags, load_specimens
from aias_app.curves.configuration import Configuration
from aias_app.formats.records import Contents
from aias_app.study.editing.importing import add_contents
from aias_app.study.editing.subjects import by_patients
from aias_app.study.project.file import is_project, read_project
from aias_app.study.results.inputs import lone_project, study_of_files, with_tables
from aias_app.study.state.study import Study


def project_in(args: argparse.Namespace) -> Study:
    """The one project among the inputs, or else an empty study with the default settings."""
    paths = set(filter(is_project, args.curves))
    return read_project(*paths) if len(paths) == 1 else Study()


def load_study(args: argparse.Namespace) -> tuple[Study, Contents]:
    """A project or what the files hold, with the tables of covariates, and how it was read."""
    if project := lone_project(args.curves, has_reading_flags(args)):
        contents = Contents(sources={"": args.curves[0]})
        return with_tables(project, args.covariates, contents.notes), contents
    contents = load_specimens(args)
    return study_of_files(contents, args.covariates, contents.notes), contents


def with_patients(
    args: argparse.Namespace, specimens: list[Configuration], contents: Contents
) -> list[Configuration]:
    """With DICOM's patients as their subjects, where `by_patients` asks for that."""
    if not contents.images or any(map(is_project, args.curves)):
        return specimens
    study = add_contents(Study(), contents)
    if (grouped := by_patients(study, contents.notes)) is study:
        return specimens
    whose = {name: grouped.identity(each) for name, each in grouped.specimens.items()}
    return [each.relabelled(identity=whose.get(each.name, each.identity)) for each in specimens]


def with_landmarks(specimens: list[Configuration], project: Study) -> list[Configuration]:
    """A project whose landmarks pin nothing is read without them, but a flag may want them."""

    def restored(specimen: Configuration) -> Configuration:
        if not (own := project.specimens.get(specimen.name)):
            return specimen
        curves = {
            name: replace(curve, landmarks={**own.outlines[name].landmarks, **curve.landmarks})
            if name in own.outlines
            else curve
            for name, curve in specimen.curves.items()
        }
        return replace(specimen, curves=curves)

    return specimens if project.settings.use_landmarks else list(map(restored, specimens))
