"""Pure edits: each takes a study and gives a new one, sharing all that it left alone."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Point, Side, opposite
from aias_app.errors import InputError
from aias_app.formats.files import absolute
from aias_app.formats.pictures.images import Header, image_ids
from aias_app.imaging.image import Image
from aias_app.study.editing.reshape import cut
from aias_app.study.state.film import Film, Status, header_calibration
from aias_app.study.state.ids import in_order, unused
from aias_app.study.state.outline import Outline
from aias_app.study.state.run import Run
from aias_app.study.state.study import ModelFile, Study, Template

T = TypeVar("T")
Ids = str | Iterable[str]  # one ID or several


def add_films(study: Study, paths: Iterable[Path]) -> Study:
    """Add images, each once, by their names, and by the folders that differ where names clash."""
    known = film_ids(study)
    new = [path for path in dict.fromkeys(map(absolute, paths)) if path not in known]
    films = dict(study.films)
    for path, wanted in zip(new, image_ids([*known, *new])[len(known) :], strict=True):
        name = unused(wanted, films)
        films[name] = Film(name, path)
    return replace(study, films=in_order(films))


def film_ids(study: Study) -> dict[Path, str]:
    """Each film's ID, by its `absolute` path."""
    return {film.path: film.id for film in study.films.values()}


def update_films(study: Study, ids: Ids, **values: Any) -> Study:
    """Set fields of `Film`, such as `calibration`, `note` or `path`."""
    changed = {name: replace(study.films[name], **values) for name in _each(ids)}
    return replace(study, films={**study.films, **changed})


def adopt_headers(study: Study, images: Mapping[str, Image | Header | None]) -> Study:
    """Take the pixel size from each film's image, unless the film is calibrated already."""
    films = dict(study.films)
    for name, image in images.items():
        if image and (film := films.get(name)):
            calibration = film.calibration or header_calibration(image)
            films[name] = replace(film, calibration=calibration, aspect=image.aspect)
    return replace(study, films=films)


def remove_films(study: Study, ids: Ids) -> Study:
    """Take films out of the study, with their outlines. The image files stay."""
    gone = set(_each(ids))
    on_them = [each.id for film in gone for each in study.outlines_on(film)]
    return replace(remove_outlines(study, on_them), films=_without(study.films, gone))


def rename_film(study: Study, old: str, new: str) -> Study:
    new = _new_name(new, old, study.films)
    films = _without(study.films, {old}) | {new: replace(study.films[old], id=new)}
    moved = update_outlines(study, [each.id for each in study.outlines_on(old)], film=new)
    return replace(moved, films=in_order(films))


def new_outline_id(study: Study, film: str | None, side: Side | None = None) -> str:
    """The film's own ID for its first outline; with the side, or a number, for further ones."""
    name = film or "curve"
    return unused(f"{name}_{side}" if side and name in study.outlines else name, study.outlines)


def add_outlines(study: Study, outlines: Iterable[Outline]) -> Study:
    """Add outlines and overwrite none: an ID that is taken gets a number."""
    table = dict(study.outlines)
    for outline in outlines:
        name = unused(outline.id, table)
        table[name] = outline if name == outline.id else replace(outline, id=name)
    return replace(study, outlines=in_order(table))


def put_outlines(study: Study, outlines: Iterable[Outline]) -> Study:
    """Add outlines, or replace those of the same ID."""
    table = {**study.outlines, **{outline.id: outline for outline in outlines}}
    return replace(study, outlines=in_order(table) if len(table) > len(study.outlines) else table)


def update_outlines(study: Study, ids: Ids, **values: Any) -> Study:
    """Set fields of `Outline`, such as `handles`, `trim`, `side`, `group` or `note`."""
    return put_outlines(study, (replace(study.outlines[name], **values) for name in _each(ids)))


def remove_outlines(study: Study, ids: Ids) -> Study:
    return replace(study, outlines=_without(study.outlines, set(_each(ids))))


def rename_outline(study: Study, old: str, new: str) -> Study:
    """Its covariates follow it."""
    new = _new_name(new, old, study.outlines)
    renamed = put_outlines(remove_outlines(study, old), [replace(study.outlines[old], id=new)])
    followed = {
        column: _without(values, {old}) | {new: values[old]}
        for column, values in study.covariates.items()
        if old in values
    }
    return add_covariates(renamed, followed)


def set_status(study: Study, ids: Ids, status: Status, reason: str = "") -> Study:
    """To mark an automatic outline as checked is to accept it."""
    accepted = {"automatic": False} if status == "checked" else {}
    return update_outlines(study, ids, status=status, reason=reason, **accepted)


def include(study: Study, ids: Ids, films: Ids = ()) -> Study:
    """Lift the exclusion of these films and outlines, and of no other outline on the same films."""
    chosen, freed = set(_each(ids)), set(_each(films))
    under = {study.outlines[name].film for name in chosen} | freed
    lifted = [f for f in study.films.values() if f.id in under and f.status == "excluded"]
    changed = [
        replace(outline, status="excluded", reason=film.reason)
        for film in lifted
        for outline in study.outlines_on(film.id)
        if film.id not in freed and outline.id not in chosen and outline.status != "excluded"
    ]
    own = [name for name in chosen if study.outlines[name].status == "excluded"]
    study = set_status(put_outlines(study, changed), own, "traced")
    return update_films(study, [film.id for film in lifted], status="to do", reason="")


def set_closed(study: Study, ids: Ids, closed: bool) -> Study:
    """A curve is closed where its ends are now: what was trimmed off stays off."""
    differing = (each for name in _each(ids) if (each := study.outlines[name]).closed != closed)
    return put_outlines(study, (replace(cut(each), closed=closed) for each in differing))


def reverse(study: Study, ids: Ids) -> Study:
    """Swap an open curve's ends; walk a closed one the other way from the same start."""

    def turned(outline: Outline) -> Outline:
        last = len(outline.handles) - 1
        order = [0, *range(last, 0, -1)] if outline.closed else range(last, -1, -1)
        start, end = outline.trim
        return replace(outline, handles=outline.handles[order], trim=(1 - end, 1 - start))

    return put_outlines(study, (turned(study.outlines[name]) for name in _each(ids)))


def mark_mirrored(study: Study, ids: Ids) -> Study:
    """Have these analysed the other way round from now, by setting their side and the others'."""
    chosen, shown = set(_each(ids)), study.side or "right"
    other = opposite(shown)

    def side(outline: Outline) -> Side:
        return other if (outline.side == other) != (outline.id in chosen) else shown

    concerned = (each for each in study.outlines.values() if study.admits(each))
    return put_outlines(study, [replace(o, side=side(o)) for o in concerned if o.side != side(o)])


def set_landmark(study: Study, outline: str, name: str, point: Point | None) -> Study:
    """Place or move a landmark, or remove it with None."""
    landmarks = study.outlines[outline].landmarks
    changed = _without(landmarks, {name}) if point is None else {**landmarks, name: point}
    return update_outlines(study, outline, landmarks=changed)


def add_landmarks(study: Study, table: Mapping[str, Mapping[str, Point]]) -> Study:
    """Place landmarks by outline and name. Rows of unknown outlines are passed over."""
    known = (study.outlines[name] for name in table if name in study.outlines)
    return put_outlines(
        study, (replace(o, landmarks={**o.landmarks, **table[o.id]}) for o in known)
    )


def set_template(study: Study, template: Template) -> Study:
    return replace(study, template=template)


def set_settings(study: Study, settings: Settings) -> Study:
    return replace(study, settings=settings)


def set_model_file(study: Study, file: ModelFile | None) -> Study:
    return replace(study, model_file=file and replace(file, path=absolute(file.path)))


def add_covariates(study: Study, columns: Mapping[str, Mapping[str, str]]) -> Study:
    """Add columns of text by outline ID, or replace those of the same name."""
    return replace(study, covariates=in_order({**study.covariates, **columns}))


def remove_covariates(study: Study, columns: Ids) -> Study:
    return replace(study, covariates=_without(study.covariates, set(_each(columns))))


def put_run(study: Study, run: Run) -> Study:
    """Keep a run, in place of one of the same name."""
    return replace(study, runs=in_order({**study.runs, run.name: run}))


def remove_runs(study: Study, names: Ids) -> Study:
    return replace(study, runs=_without(study.runs, set(_each(names))))


def rename_run(study: Study, old: str, new: str) -> Study:
    renamed = replace(study.runs[old], name=_new_name(new, old, study.runs))
    return put_run(remove_runs(study, old), renamed)


def _each(ids: Ids) -> Iterable[str]:
    return [ids] if isinstance(ids, str) else ids


def _without(table: Mapping[str, T], gone: set[str]) -> dict[str, T]:
    return {name: value for name, value in table.items() if name not in gone}


def _new_name(new: str, old: str, table: Mapping[str, Any]) -> str:
    new = new.strip()
    if not new:
        raise InputError(f"{old} needs a name.")
    if new != old and new in table:
        raise InputError(f"The name {new} is taken.")
    return new
