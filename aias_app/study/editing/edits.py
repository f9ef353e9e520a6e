"""Pure edits of a study's tables: each gives a new study, sharing all that it left alone."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Side, opposite
from aias_app.formats.files import absolute
from aias_app.formats.pictures.finding import image_ids
from aias_app.study.editing.expecting import accounted, adapted
from aias_app.study.state.covariates import Holder
from aias_app.study.state.film import Film
from aias_app.study.state.ids import Ids, each_of, in_order, new_name, unused, without
from aias_app.study.state.report_plan import Question, Titles, View
from aias_app.study.state.run import Run
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import ModelFile, Study


def add_films(study: Study, paths: Iterable[Path]) -> Study:
    """Add images, each once, by their names, and by the folders that differ where names clash."""
    known = film_ids(study)
    new = [path for path in dict.fromkeys(map(absolute, paths)) if path not in known]
    films = dict(study.films)
    for path, wanted in zip(new, image_ids([*known, *new])[len(known) :], strict=True):
        name = unused(wanted, films)
        films[name] = Film(name, path)
    return accounted(replace(study, films=in_order(films)), without(films, study.films))


def film_ids(study: Study) -> dict[Path, str]:
    """Each film's ID, by its `absolute` path."""
    return {film.path: film.id for film in study.films.values()}


def update_films(study: Study, ids: Ids, **values: Any) -> Study:
    """Set fields of `Film`, such as `calibration`, `note` or `path`."""
    changed = {name: replace(study.films[name], **values) for name in each_of(ids)}
    return replace(study, films={**study.films, **changed})


def remove_films(study: Study, ids: Ids) -> Study:
    """Take films out of the study, with their specimens. The image files stay."""
    gone = set(each_of(ids))
    on_them = [each.id for film in gone for each in study.specimens_on(film)]
    return remove_specimens(replace(study, films=without(study.films, gone)), on_them)


def rename_film(study: Study, old: str, new: str) -> Study:
    """Its specimens and covariates follow it."""
    new = new_name(new, old, study.films)
    films = without(study.films, old) | {new: replace(study.films[old], id=new)}
    on_it = [replace(each, film=new) for each in study.specimens_on(old)]
    moved = put_specimens(replace(study, films=in_order(films)), on_it)
    return readdressed(moved, "film", {old: new})


def new_specimen_id(study: Study, film: str | None, side: Side | None = None) -> str:
    """The film's own ID for its first specimen; with the side, or a number, for further ones."""
    name = film or "curve"
    return unused(f"{name}_{side}" if side and name in study.specimens else name, study.specimens)


def add_specimens(study: Study, specimens: Iterable[Specimen]) -> Study:
    """Overwrite none but the blank: an ID that is taken gets a number.

    The protocol gains the parts that it lacks.
    """
    protocol, fitting = adapted(study, list(specimens))
    taken = {name for name, each in study.specimens.items() if not each.blank}
    for place, specimen in enumerate(fitting):
        if (name := unused(specimen.id, taken)) != specimen.id:
            fitting[place] = replace(specimen, id=name)
        taken.add(name)
    return put_specimens(replace(study, protocol=protocol), fitting)


def put_specimens(study: Study, specimens: Iterable[Specimen]) -> Study:
    """Add specimens, or replace those of the same ID."""
    new = {each.id: each for each in specimens}
    pairs = ((study.specimens.get(name), each) for name, each in new.items())
    moved = [(a, b) for a, b in pairs if not (a and (a.film, a.side) == (b.film, b.side))]
    if all(old and old.film == each.film for old, each in moved):
        changed = study.with_revised(new)
    else:
        table = {**study.specimens, **new}
        grew = len(table) > len(study.specimens)
        changed = replace(study, specimens=in_order(table) if grew else table)
    return accounted(changed, {each.film for pair in moved for each in pair if each})


def update_specimens(study: Study, ids: Ids, **values: Any) -> Study:
    """Set fields of `Specimen`, such as `side`, `subject`, `group` or `note`."""
    return put_specimens(study, (replace(study.specimens[name], **values) for name in each_of(ids)))


def remove_specimens(study: Study, ids: Ids) -> Study:
    """One that a paired protocol expects is left as a blank row."""
    gone = set(each_of(ids))
    films = {study.specimens[name].film for name in gone if name in study.specimens}
    return accounted(replace(study, specimens=without(study.specimens, gone)), films)


def rename_specimen(study: Study, old: str, new: str) -> Study:
    """Its covariates follow it."""
    new, specimen = new_name(new, old, study.specimens), study.specimens[old]
    table = without(study.specimens, old) | {new: replace(specimen, id=new)}
    return readdressed(replace(study, specimens=in_order(table)), "specimen", {old: new})


def mark_mirrored(study: Study, ids: Ids) -> Study:
    """Have these analysed the other way round from now, by setting their side and the others'."""
    chosen, shown = set(each_of(ids)), study.side or "right"
    other = opposite(shown)

    def side(specimen: Specimen) -> Side:
        return other if (specimen.side == other) != (specimen.id in chosen) else shown

    return put_specimens(
        study, [replace(s, side=side(s)) for s in study.admitted if s.side != side(s)]
    )


def set_settings(study: Study, settings: Settings) -> Study:
    return replace(study, settings=settings)


def set_model_file(study: Study, file: ModelFile | None) -> Study:
    return replace(study, model_file=file and replace(file, path=absolute(file.path)))


def set_reported(study: Study, question: Question, view: View | None) -> Study:
    """None takes the analysis out of the report."""
    views = {q: v for q, v in {**study.report.views, question: view}.items() if v}
    return replace(study, report=replace(study.report, views=views))


def set_titles(study: Study, own: Titles, chosen: Titles) -> Study:
    titles = {a: b for a, b in {**study.report.titles, own: chosen}.items() if a != b}
    return replace(study, report=replace(study.report, titles=titles))


def put_run(study: Study, run: Run) -> Study:
    """Keep a run, in place of one of the same name."""
    return replace(study, runs=in_order({**study.runs, run.name: run}))


def remove_runs(study: Study, names: Ids) -> Study:
    return replace(study, runs=without(study.runs, names))


def rename_run(study: Study, old: str, new: str) -> Study:
    renamed = replace(study.runs[old], name=new_name(new, old, study.runs))
    return put_run(remove_runs(study, old), renamed)


def readdressed(study: Study, field: str, names: Mapping[str, str]) -> Study:
    """The covariates follow the specimens, films or subjects that have these new names."""

    def followed(holder: Holder) -> Holder:
        old = getattr(holder, field)
        return holder._replace(**{field: names[old]}) if old in names else holder

    covariates = {
        name: {followed(holder): text for holder, text in column.items()}
        for name, column in study.covariates.items()
    }
    return replace(study, covariates=covariates) if names else study
