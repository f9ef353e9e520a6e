"""Renaming a specimen, with all that goes by the same name."""

from aias_app.formats.assembling.naming import identity_in
from aias_app.study.editing import edits
from aias_app.study.state.study import Study


def rename(study: Study, old: str, new: str) -> Study:
    """The old name may be a patient's. So its film follows if it had that name, and so do its
    subject and the other side, where the name ends in a side."""
    film, study = study.specimens[old].film, edits.rename_specimen(study, old, new)
    before, after = (identity_in(name).subject or name for name in (old, new.strip()))
    if before == after:
        return study
    is_sided = before != old and after != new.strip()
    for other in list(study.specimens) if is_sided else ():
        twin = after + other.removeprefix(before)
        # A blank one takes its film's name by itself.
        follows = identity_in(other).subject == before and not study.specimens[other].blank
        if follows and twin not in study.specimens:
            study = edits.rename_specimen(study, other, twin)
    if film == before and after not in study.films:
        study = edits.rename_film(study, before, after)
    is_last = not any(identity_in(name).subject == before for name in study.specimens)
    return _with_subject(study, before, after) if is_sided or before == old or is_last else study


def _with_subject(study: Study, old: str, new: str) -> Study:
    """Not if that would make two people one."""
    if new in {each.subject for each in study.specimens.values()} | {
        f.subject for f in study.films.values()
    }:
        return study
    own = [each.id for each in study.specimens.values() if each.subject == old]
    films = [each.id for each in study.films.values() if each.subject == old]
    if not (own or films):
        return study
    study = edits.update_films(edits.update_specimens(study, own, subject=new), films, subject=new)
    return edits.readdressed(study, "subject", {old: new})
