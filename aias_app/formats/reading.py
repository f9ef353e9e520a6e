"""Curves from files and folders: the one table of readers, and which files go to which."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import dialects, files, limits, results
from aias_app.formats.assembling import assembly
from aias_app.formats.assembling.pairing import ImageFinder
from aias_app.formats.pictures.finding import (
    IMAGE_SUFFIXES,
    PICTURE_SUFFIXES,
    find_images,
    is_image,
    viewer_files,
)
from aias_app.formats.records import (
    Contents,
    Entry,
    Ignored,
    LandmarkTableError,
    NotCurvesError,
    Question,
    RawCurve,
    ReadOptions,
    Skipped,
)
from aias_app.formats.tabular import landmarks, manifest
from aias_app.formats.tabular.sheet import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from aias_app.formats.tools import arrays, cvat, imagej, masks, pts, slicer, tps, volumes
from aias_app.progress import Progress, unreported
from aias_app.threads import no_collection


@dataclass(frozen=True)
class Reader:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Path, ReadOptions], Iterator[Entry]]


READERS = (
    Reader("Tables", TEXT_SUFFIXES, dialects.read_text),
    Reader("Workbooks", WORKBOOK_SUFFIXES, dialects.read_workbook),
    Reader("Points files", (".pts",), pts.read),
    Reader("TPS files", (".tps",), tps.read),
    Reader("ImageJ selections", (".roi", ".zip"), imagej.read),
    Reader("LabelMe, COCO and 3D Slicer", (".json",), dialects.read_json),
    Reader("CVAT files", (".xml",), cvat.read),
    Reader("3D Slicer's older markups", (".fcsv",), slicer.read_fcsv),
    Reader("NIfTI and NRRD masks", volumes.SUFFIXES, volumes.read),
    Reader("MATLAB and NumPy arrays", (".mat", ".npy", ".npz"), arrays.read),
    Reader("Masks", PICTURE_SUFFIXES, masks.read),
)
_BY_SUFFIX = {suffix: reader for reader in READERS for suffix in reader.suffixes}
FILE_KINDS = files.dialog_kinds(
    {
        "Curves and images": (*_BY_SUFFIX, *IMAGE_SUFFIXES),
        **{reader.title: reader.suffixes for reader in READERS},
    }
)
_NAMED_AS_MASK = re.compile(r"(?i)(^|[^a-z])(masks?|seg|segs|segmentations?|labels?)($|[^a-z])")


@no_collection()
def read_specimens(
    paths: Iterable[Path | str],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is immutable)
    progress: Progress = unreported,
    known_images: Sequence[Path] = (),
    single: bool = False,
) -> Contents:
    """Read files, and folders with their subfolders. A bad file or curve is listed as skipped.

    `progress` is called with the steps done and the steps in all, and may raise to cancel.
    `known_images` are the last resort for a specimen's image, and raise a question.
    If `single`, each specimen is one curve, so one of several structures must be chosen.
    """
    contents = Contents()
    sources, images, named = _gather(files.expanded(paths), options, contents)
    manifests = [path for path in sources if manifest.is_manifest(path) and path not in named]
    sources = [path for path in sources if path not in manifests] if manifests else sources
    tried = _possible_masks(images, not sources, options.pictures, contents)
    sources += tried
    traces: list[RawCurve] = []
    points = 0
    for done, path in enumerate(sources):
        progress(done, len(sources))
        found = _read_file(path, options, contents, path in named)
        traces += found
        points += sum(len(trace.points) for trace in found)
        if len(traces) > limits.CURVES or points > limits.POINTS_IN_ALL:
            raise InputError(
                f"{path}: takes the import past the limit of {limits.CURVES:,} curves or "
                f"{limits.POINTS_IN_ALL:,} points"
            )
    if not (traces or single or contents.skipped):
        traces = _point_sets(named, options, contents)
        options = replace(options, landmarks=None)
    for path in manifests:
        manifest.identify(traces, path)
    outlined = set(tried) & ({t.file for t in traces} | {s.file for s in contents.skipped})
    given, trusted = [*images, *find_images(options.images)], bool(options.namesakes)
    finder = ImageFinder(given, known_images, outlined, trusted)
    assembly.make_specimens(traces, finder, options, single, contents)
    if finder.namesakes:
        example = Path(*finder.namesakes[0].parts[-3:])
        text = f"The project has images of these names, such as {example}. Are they these curves’?"
        choices: dict[str | int, str] = {0: "No, keep them apart", 1: "Yes, put them on the images"}
        contents.questions.append(Question("namesakes", text, choices, int(trusted), required=True))
    used = outlined | set(contents.images.values())
    contents.other_images = [image for image in images if image not in used]
    progress(len(sources), len(sources))
    return contents


def _point_sets(named: set[Path], options: ReadOptions, contents: Contents) -> list[RawCurve]:
    """With no curves, a table of landmarks holds the specimens. Others beside it, such as a
    second reader's, are not pooled with it unasked."""
    found = contents.landmark_tables
    usual = [table for table in found if table.stem.casefold() == "landmarks"]
    asked = [table for table in found if table in named]
    tables = [options.landmarks] if options.landmarks else asked or usual or found[:1]
    contents.landmark_tables = [table for table in found if table not in tables]
    contents.ignored = [each for each in contents.ignored if each.file not in tables]
    return [trace for table in tables for trace in landmarks.point_sets(table)]


def _gather(
    paths: Sequence[Path], options: ReadOptions, contents: Contents
) -> tuple[list[Path], list[Path], set[Path]]:
    """The files of curves, the images, and which files were named rather than found. Each once."""
    found: dict[tuple[Path, str], Path] = {}
    folders: dict[Path, Path] = {}

    def identity(file: Path) -> tuple[Path, str]:
        if (folder := file.parent) not in folders:
            folders[folder] = folder.resolve()
        return folders[folder], file.name

    named = {path for path in paths if not path.is_dir()}
    for path in paths:
        for file in [path] if path in named else _contents(path, contents):
            found.setdefault(identity(file), file)
    if options.landmarks:
        found.pop(identity(Path(options.landmarks)), None)
    sources, images = list[Path](), list[Path]()
    for file in found.values():
        suffix = _suffix(file)
        if file in named and not file.is_file():
            contents.skipped.append(
                Skipped(file, "is no file" if file.exists() else "does not exist")
            )
        elif suffix in _BY_SUFFIX and suffix not in PICTURE_SUFFIXES:
            sources.append(file)
        elif is_image(file):
            images.append(file)
        elif file in named:
            kinds = " ".join(_BY_SUFFIX)
            contents.skipped.append(Skipped(file, f"is of no kind that can be read ({kinds})"))
    return sources, images, named


def _suffix(file: Path) -> str:
    suffix = file.suffix.lower()
    return "".join(file.suffixes[-2:]).lower() if suffix == ".gz" else suffix


def _contents(folder: Path, contents: Contents) -> list[Path]:
    """Less the results of earlier commands. A model's marks are read if there is nothing else."""
    given, made = list[Path](), list[Path]()
    for file in files.files_in(folder):
        (made if results.is_result(file) else given).append(file)
    if litter := viewer_files(given):
        given = [file for file in given if file not in litter]
        contents.ignored += [Ignored(file, "belongs to a CD's viewer") for file in sorted(litter)]
    marks = results.model_marks(made)
    if not any(_suffix(file) in _BY_SUFFIX for file in given):
        return given + marks
    contents.ignored += [Ignored(file, "holds the marks of a model") for file in marks]
    return given


def _possible_masks(
    images: Sequence[Path], alone: bool, answer: str | None, contents: Contents
) -> list[Path]:
    """The images to outline, without decoding a whole folder of films to see that none is one."""
    pictures = [image for image in images if image.suffix.lower() in PICTURE_SUFFIXES]
    if answer:
        return pictures if answer == "masks" else []
    by_name = [p for p in pictures if _NAMED_AS_MASK.search(f"{p.parent.name}/{p.stem}")]
    for group in (by_name, pictures if alone else []):
        if group and any(masks.is_mask(group[k]) for k in {0, len(group) // 2, len(group) - 1}):
            text, guessed = "What are the pictures of few shades?", group is not by_name
            contents.questions += [
                Question("pictures", text, masks.PICTURES, "masks", False, guessed)
            ]
            return group
    return []


def _read_file(path: Path, options: ReadOptions, contents: Contents, named: bool) -> list[RawCurve]:
    try:
        findings = list(_BY_SUFFIX[_suffix(path)].read(path, options))
    except LandmarkTableError as error:
        contents.landmark_tables.append(path)
        findings = [Ignored(path, str(error))]
    except NotCurvesError as error:
        findings = [(Skipped if named else Ignored)(path, str(error))]
    except (InputError, OSError) as error:
        findings = [Skipped(path, files.cause_of(error))]
    traces = []
    for finding in findings:
        if isinstance(finding, RawCurve):
            traces.append(finding)
        elif isinstance(finding, Ignored):
            contents.ignored.append(finding)
        elif isinstance(finding, Skipped):
            contents.skipped.append(finding)
        else:
            _ask_once(contents, finding)
    return traces


def _ask_once(contents: Contents, question: Question) -> None:
    for k, earlier in enumerate(contents.questions):
        if earlier.option == question.option:
            if question.required and not earlier.required:
                contents.questions[k] = question
            return
    contents.questions.append(question)
