"""What results are made from: a project as it is, and tables of covariates."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from aias_app.curves.configuration import Configuration
from aias_app.errors import InputError
from aias_app.formats.records import Contents
from aias_app.formats.tabular.covariates import read_covariates
from aias_app.study.editing.covariates import add_covariates, covariate_columns
from aias_app.study.editing.importing import add_contents
from aias_app.study.editing.subjects import by_patients
from aias_app.study.project.file import is_project, read_project
from aias_app.study.results.variables import strays
from aias_app.study.state.covariates import KEYS, Covariate
from aias_app.study.state.study import Study
from aias_app.words import listed


@dataclass(frozen=True)
class Attachment:
    columns: Mapping[str, Covariate]
    matched: int  # specimens that get a value
    remark: str  # on rows that are about nobody, and specimens that have no row


def lone_project(paths: Sequence[Path], with_options: bool) -> Study | None:
    """None if no path is a project's. Read as curves, it would lose its missing specimens."""
    if not (project := next(filter(is_project, paths), None)):
        return None
    if len(paths) > 1 or with_options:
        raise InputError(
            f"{project}: a project is taken as it is, with no other file, reading option or scale"
        )
    return read_project(project)


def read_attachment(study: Study, path: Path) -> Attachment:
    columns, unmatched = covariate_columns(study, read_covariates(path))
    alone = replace(study, covariates=columns)
    if not (matched := set[str]().union(*map(alone.covariate, columns))):
        names = listed([*study.specimens] or [*study.films])
        raise InputError(f"{path}: none of its IDs ({listed(unmatched)}) is here ({names})")
    without = [name for name in study.specimens if name not in matched]
    remarks = [f"Nobody here is named {listed(unmatched)}."] * bool(unmatched)
    remarks += [f"There is no value for {listed(without)}."] * bool(without)
    remarks += [
        f"{name} cannot be tested, as it has {listed(odd)} among its numbers."
        for name, column in columns.items()
        if name.casefold() not in KEYS and (odd := strays(column.values()))
    ]
    known = {name.casefold() for name in study.covariates}
    added = add_covariates(study, columns).covariates.keys() - study.covariates.keys()
    if beside := sorted(added - {name for name in columns if name.casefold() not in known}):
        remarks += [f"Values that disagree with an earlier table are kept as {listed(beside)}."]
    return Attachment(columns, len(matched), " ".join(remarks))


def with_tables(study: Study, paths: Iterable[Path], notes: list[str]) -> Study:
    for path in paths:
        attachment = read_attachment(study, path)
        study = add_covariates(study, attachment.columns)
        notes += [f"{path}: {attachment.remark}"] * bool(attachment.remark)
    return study


def study_of_files(contents: Contents, tables: Iterable[Path], notes: list[str]) -> Study:
    """The tables come first, as they know people by the files' names and not by pseudonyms."""
    study = with_tables(add_contents(Study(), contents), tables, notes)
    is_told = any(name.casefold() == "subject" for name in study.covariates)
    return study if is_told else by_patients(study, notes)


def with_attached_subjects(specimens: Iterable[Configuration], study: Study) -> list[Configuration]:
    """An attached column of subjects knows whose each specimen is better than its ID does."""
    column = next((name for name in study.covariates if name.casefold() == "subject"), None)
    told = study.covariate(column) if column else {}
    return [
        each.relabelled(identity=replace(each.identity, subject=told[each.name]))
        if each.name in told
        else each
        for each in specimens
    ]
