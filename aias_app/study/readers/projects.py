"""Merging readings into a project's file: for the command line and the API."""

from collections.abc import Callable, Sequence
from pathlib import Path

from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats.records import Contents
from aias_app.study.project.file import ProjectFile, is_project, read_project
from aias_app.study.readers import blind, colleagues, merging
from aias_app.study.state.study import Study


def merge_into(
    project: Path,
    sources: Sequence[Path],
    reader: str,
    read: Callable[[Protocol], Contents],
    asking: str,
) -> str:
    """Merge one project, blind or not, or else the files that `read` reads. Say what was done.

    `asking` is how the reader's name is given, for where it is lacking.
    """
    file, first = ProjectFile.open(project), sources[0]
    study, is_whole = file.study, [is_project(each) or blind.is_package(each) for each in sources]
    if any(is_whole) and len(sources) > 1:
        raise InputError(f"{sources[is_whole.index(True)]}: is a project; merge it by itself")
    theirs: Study | None = None
    if not is_whole[0]:
        theirs = colleagues.study_of(study, read(study.protocol))
    elif not blind.is_package(first):
        theirs = read_project(first)
    if theirs is None or blind.is_blind(theirs) > blind.is_blind(study):
        found = merging.returned(study, first)
        unsigned, after, summary = found.unsigned, merging.merge(study, found, reader), str(found)
    else:
        merged = colleagues.merge(study, theirs, reader)
        unsigned, after, summary = merged.unsigned, merged.study, str(merged)
    if unsigned and not reader:
        raise InputError(f"{first}: does not say who read it; add {asking}")
    file.save(after)
    return summary
