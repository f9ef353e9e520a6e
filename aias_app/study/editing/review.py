"""How far each specimen has come, and whether it is left out. Only `include` lifts an exclusion."""

from dataclasses import replace

from aias_app.study.editing import edits
from aias_app.study.state.ids import Ids, each_of
from aias_app.study.state.reading import Signature, Status
from aias_app.study.state.specimen import Absence
from aias_app.study.state.study import Study


def set_status(
    study: Study, ids: Ids, status: Status, by: Signature | None = None, films: Ids = ()
) -> Study:
    """Of those that are traced and not left out. To check what the search found is to accept it."""
    chosen = (study.specimens[name] for name in each_of(ids))
    open_to_it = (s for s in chosen if s.readings and not (s.absence or study.excluded(s)))
    # To check a colleague's reading leaves it theirs.
    changed = [s.revised(None if s.reading.finished else by, status=status) for s in open_to_it]
    kept = [name for name in each_of(films) if study.films[name].status != "excluded"]
    return edits.update_films(edits.put_specimens(study, changed), kept, status=status)


def set_absent(
    study: Study, ids: Ids, absence: Absence, reason: str = "", films: Ids = ()
) -> Study:
    """Leave specimens out, and exclude whole films. An earlier reason outlasts an empty one."""
    chosen = (study.specimens[name] for name in each_of(ids))
    changed = [
        replace(each, absence=absence, reason=reason or each.reason)
        for each in chosen
        if absence == "excluded" or each.absence != "excluded"
    ]
    for name in each_of(films):
        why = reason or study.films[name].reason
        study = edits.update_films(study, name, status="excluded", reason=why)
    return edits.put_specimens(study, changed)


def include(study: Study, ids: Ids, films: Ids = ()) -> Study:
    """Take these films and specimens back in, and no other specimen on the same films."""
    chosen, freed = set(each_of(ids)), set(each_of(films))
    under = {study.specimens[name].film for name in chosen} | freed
    lifted = [f for f in study.films.values() if f.id in under and f.status == "excluded"]
    staying = [
        replace(specimen, absence="excluded", reason=film.reason)
        for film in lifted
        for specimen in study.specimens_on(film.id)
        if film.id not in freed and specimen.id not in chosen and specimen.absence != "excluded"
    ]
    study = edits.update_specimens(
        edits.put_specimens(study, staying), chosen, absence=None, reason=""
    )
    return edits.update_films(study, [film.id for film in lifted], status="to do", reason="")
