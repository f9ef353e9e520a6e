"""Exporting a study's curves, with a table of all that is noted about them."""

from collections.abc import Mapping, Set
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.saving import together
from aias_app.formats.tabular import manifest
from aias_app.formats.tabular.tables import write_table
from aias_app.formats.writing import WRITERS, write_curves
from aias_app.progress import Progress, unreported
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

_COLUMNS = (
    *("curve", "file", "image", "closed", "side", "group", "status", "reason", "note"),
    *("automatic", "confidence", "unit", "spacing_x", "spacing_y", "calibration", "magnification"),
    *("subject", "visit"),
)


def existing_export(folder: Path, kind: str) -> bool:
    """Whether an export in this format might replace something."""
    names = ("curves", f"curves{WRITERS[kind].suffix}", "landmarks.csv", manifest.NAME)
    return any((folder / name).exists() for name in names)


def export_annotations(
    study: Study,
    folder: Path,
    kind: str,
    everything: bool = False,
    progress: Progress = unreported,
    alone: bool = False,
) -> int:
    """Write the model's specimens, or `everything`, and give their number.

    annotations.csv lists every curve and untraced image in either case. The last export into the
    folder goes if it is of this format, or if this one is to stand `alone`.
    """
    wanted = study.specimens.values() if everything else study.admitted
    chosen = [whole for whole in map(study.configuration, wanted) if whole.curves or whole.points]
    films = {whole.name: study.film_of(study.specimens[whole.name]) for whole in chosen}
    images = {name: film.path for name, film in films.items() if film}
    endings = (*WRITERS[kind].suffixes, "landmarks.csv")
    earlier = {path for path in _last_export(folder) if alone or path.name.endswith(endings)}
    with together(outdated=earlier, under=folder) as batch:
        paths = write_curves(folder, chosen, kind, images, progress, aliases=aliases(study))
        written = {whole.name: path for whole, path in zip(chosen, paths, strict=True)}
        _write_notes(study, written, folder)
        refuse_mixing(folder, kind, batch.paths | earlier)
    return len(chosen)


def aliases(study: Study) -> dict[Path, str]:
    """As `write_curves` takes them."""
    return {film.path: alias for film in study.films.values() if (alias := film.alias)}


def refuse_mixing(folder: Path, kind: str, ours: Set[Path]) -> None:
    """Others' files may be anybody's work: they are neither deleted nor left to pass for ours."""
    writer = WRITERS[kind]
    within = (folder / "curves").glob("*") if writer.file_each else ()
    curves = (path for path in within if path.name.endswith(writer.suffixes))
    if others := sorted(p for p in {*curves, folder / "landmarks.csv"} - ours if p.exists()):
        raise InputError(f"{others[0]}: is not of these curves; choose another folder")


def _last_export(folder: Path) -> set[Path]:
    """The files that annotations.csv lists, and the landmarks written with them."""
    table, landmarks = folder / manifest.NAME, folder / "landmarks.csv"
    if not table.is_file():
        return set()
    if (rows := manifest.read_manifest(table)) is None:
        raise InputError(f"{table}: is not from an export; choose another folder")
    listed = {row.get("file") for row in rows}
    present = [*folder.glob("curves.*"), *folder.glob("curves/*")]
    found = {p for p in present if cells.composed(p.relative_to(folder).as_posix()) in listed}
    if landmarks.exists() and landmarks.stat().st_mtime <= table.stat().st_mtime:
        found.add(landmarks)
    return found


def _write_notes(study: Study, written: Mapping[str, Path], folder: Path) -> None:
    rows = [_annotation(study, each, written, folder) for each in study.specimens.values()]
    rows += [
        {"image": f.id, "status": f.status} | {"reason": f.reason, "note": f.note}
        for f in study.films.values()
        if not study.specimens_on(f.id)
    ]
    header = files.distinct([*_COLUMNS, *study.covariates])
    covariates = [study.covariate(name) for name in study.covariates]
    table = (
        [row.get(key) for key in _COLUMNS]
        + [column.get(str(row.get("curve", ""))) for column in covariates]
        for row in rows
    )
    write_table(folder / manifest.NAME, header, table)


def _annotation(
    study: Study, specimen: Specimen, written: Mapping[str, Path], folder: Path
) -> dict[str, object]:
    film, calibration = study.film_of(specimen), study.calibration(specimen)
    (spacing_x, spacing_y), unit = study.scale(specimen)
    file = written.get(specimen.id)
    return {
        "curve": specimen.id,
        "file": file and file.relative_to(folder).as_posix(),
        "image": film and film.id,
        "closed": "yes" if any(each.closed for each in specimen.outlines.values()) else "no",
        **vars(study.identity(specimen)),
        "group": specimen.group,
        "status": study.status(specimen),
        "reason": (study.excluded_by(specimen) or specimen).reason,
        "note": "; ".join(filter(None, [film.note if film else "", specimen.note])),
        "automatic": "yes" if specimen.reading.status == "to review" else "no",
        "confidence": specimen.reading.confidence,
        "unit": unit,
        "spacing_x": spacing_x,
        "spacing_y": spacing_y,
        "calibration": calibration and calibration.source,
        "magnification": calibration and calibration.magnification,
    }
