"""Whose each film and specimen is, of which side and at which visit."""

import re
import secrets
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from aias_app.curves.curve import Identity, opposite
from aias_app.formats.assembling.naming import identity_in
from aias_app.formats.assembling.patterns import NamePattern
from aias_app.formats.pictures import patients
from aias_app.formats.tabular.landmarks import match_ids
from aias_app.progress import Progress, unreported
from aias_app.study.editing import edits
from aias_app.study.state.covariates import Covariate, Holder, holders
from aias_app.study.state.film import Film
from aias_app.study.state.ids import Ids, each_of, unused
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import counted

Item = TypeVar("Item", Film, Specimen)

_PSEUDONYM = re.compile(r"P[A-Z2-7]{9}")


@dataclass(frozen=True)
class Told:
    """What a source says, by ID. What it leaves empty stays as it is."""

    films: Mapping[str, Identity] = field(default_factory=dict)
    specimens: Mapping[str, Identity] = field(default_factory=dict)


def places(study: Study) -> list[tuple[str, ...]]:
    """The folders and the name of each film, and of each specimen that has no film."""
    loose = (each for each in study.specimens.values() if not each.film)
    return [*map(_place_of, study.films.values()), *(_place(each.id) for each in loose)]


def by_pattern(study: Study, pattern: NamePattern) -> Told:
    """A specimen's own ID is read where its film's name does not fit."""
    films = {f.id: told for f in study.films.values() if (told := pattern.read(_place_of(f)))}
    rest = (each for each in study.specimens.values() if each.film not in films)
    places = ((each.id, _place(each.id, study.film_of(each))) for each in rest)
    return Told(films, {name: told for name, place in places if (told := pattern.read(place))})


def by_table(study: Study, table: Mapping[str, Identity]) -> Told:
    """A row may name a file by its path, where no other row has a file of that name."""
    names = Counter(PureWindowsPath(key).name for key in table)
    known = study.films.keys() | study.specimens.keys()
    table = {
        key if key in known or names[name := PureWindowsPath(key).name] > 1 else name: told
        for key, told in table.items()
    }
    films = match_ids(table, study.films)
    specimens = match_ids([key for key in table if key not in films], study.specimens)
    return Told(*({name: table[key] for key, name in each.items()} for each in (films, specimens)))


def by_headers(study: Study, progress: Progress = unreported) -> Told:
    """Pseudonyms for DICOM's patients, and their visits by date.

    The key that makes them is random and is not kept, so nothing leads back to a patient's ID.
    A person who has a pseudonym keeps it, and it passes to their new films.
    """
    ids = edits.film_ids(study)
    found = patients.identities(list(ids), secrets.token_bytes(32), progress)
    known = ((told.subject, study.films[ids[path]].subject) for path, told in found.items())
    kept = {new: old for new, old in known if _PSEUDONYM.fullmatch(old)}
    return Told(
        {ids[p]: replace(t, subject=kept.get(t.subject, t.subject)) for p, t in found.items()}
    )


def with_later_films(study: Study, new: Collection[str]) -> Study:
    """In a study that is grouped by DICOM's patients, these films join theirs."""
    visits: dict[str, set[str]] = {}
    for film in study.films.values():
        if _PSEUDONYM.fullmatch(film.subject):
            visits.setdefault(film.subject, set()).add(film.visit)
    if not (new and visits):
        return study
    # Visits that a person has named are not counted afresh.
    recount = all(own <= {"", *map(str, range(1, len(own) + 1))} for own in visits.values())
    films = {
        name: replace(told, visit=told.visit * recount)
        for name, told in by_headers(study).films.items()
        if name in new or study.films[name].subject == told.subject
    }
    return identify(study, Told(films))


def split_patients(study: Study, told: Told) -> int:
    """How many of those whom the films are told to be of now count as several subjects."""
    subjects: dict[str, set[str]] = {}
    for name, who in told.films.items():
        on_it = [*study.specimens_on(name), Specimen(name, film=name)]
        subjects.setdefault(who.subject, set()).add(study.identity(on_it[0]).subject)
    return sum(len(own) > 1 for own in subjects.values())


def by_patients(study: Study, notes: list[str]) -> Study:
    """Grouped by DICOM's patients if any would count as several people, where nobody can be asked.

    A pseudonym is made from the ID of the person's first film, and so is the same in every run.
    """
    told = by_headers(study)
    if not (count := split_patients(study, told)):
        return study
    firsts = {who.subject: name for name, who in reversed([*told.films.items()])}
    stated = any(study.identity(each).visit for each in study.specimens.values())
    films = {
        name: Identity(patients.pseudonym(firsts[who.subject]), visit=who.visit * (not stated))
        for name, who in told.films.items()
    }
    notes.append(
        f"Grouped the films by their DICOM headers, or {counted(count, 'patient')} would each "
        "count as several people."
    )
    return identify(study, Told(films))


def identify(study: Study, told: Told) -> Study:
    """A subject and a visit go to the film, so that all that is traced on it later has them."""
    films, specimens = dict(study.films), []
    for film in study.films.values():
        on_it = study.specimens_on(film.id)
        own = [told.specimens[each.id] for each in on_it if each.id in told.specimens]
        agreed = {replace(each, side=None) for each in own}
        if said := told.films.get(film.id) or (agreed.pop() if len(agreed) == 1 else None):
            films[film.id] = _with(film, said)
            on_it = [_leaving(each, said) for each in _sided(study, film, said)]
        for each in on_it:
            if new := told.specimens.get(each.id):
                each = replace(each if said else _with(each, new), side=new.side or each.side)
            specimens.append(each)
    for name, new in told.specimens.items():
        if not (each := study.specimens[name]).film:
            specimens.append(replace(_with(each, new), side=new.side or each.side))
    return _with_their_values(edits.put_specimens(replace(study, films=films), specimens), study)


def set_field(study: Study, ids: Ids, films: Ids, name: str, text: str) -> Study:
    """The "subject" or the "visit" of these specimens and films. A film shows one person once."""
    chosen = [study.specimens[each] for each in each_of(ids)]
    under = {*each_of(films), *(each.film for each in chosen if each.film)}
    on_them = [each.id for film in under for each in study.specimens_on(film)]
    changed = edits.update_films(study, under, **{name: text})
    changed = edits.update_specimens(changed, on_them, **{name: ""})
    changed = edits.update_specimens(changed, [s.id for s in chosen if not s.film], **{name: text})
    return _with_their_values(changed, study)


def _with_their_values(study: Study, before: Study) -> Study:
    """Covariates stay with a film whose subject was only its name, or is now a pseudonym.

    Any other change corrects whose it is, and so which values it has.
    """
    moved, staying = [], set[Holder]()
    for old in before.specimens.values() if study.covariates else ():
        was, now = before.identity(old), study.identity(study.specimens.get(old.id, old))
        then, since = (holders(old.id, old.film, who) for who in (was, now))
        staying |= {*then} & {*since}
        is_named = not was.visit and was.subject in (old.film, identity_in(old.id).subject)
        if was != now and (is_named or _PSEUDONYM.fullmatch(now.subject)):
            moved.append((old, then, since))

    def followed(column: Covariate) -> Covariate:
        kept = dict(column)
        for old, then, since in moved:
            holder = next((each for each in then if each in column), None)
            if holder and holder.subject and holder not in since:
                own = Holder(side=holder.side, film=old.film) if old.film else Holder(old.id)
                kept[own] = column[holder]
                if holder not in staying:
                    kept.pop(holder, None)
        return kept

    columns = {name: followed(column) for name, column in study.covariates.items()}
    return replace(study, covariates=columns) if moved else study


def _sided(study: Study, film: Film, said: Identity) -> list[Specimen]:
    """The film's specimens, if it shows only the side that is said."""
    on_it = study.specimens_on(film.id)
    if not said.side:
        return on_it
    if not on_it:
        return [Specimen(unused(film.id, study.specimens), film=film.id, side=said.side)]
    if len(on_it) == 1:
        return [replace(on_it[0], side=said.side)]
    return [
        replace(each, absence="not on the film")
        if each.blank and each.side == opposite(said.side)
        else each
        for each in on_it
    ]


def _with(item: Item, said: Identity) -> Item:
    return replace(item, subject=said.subject or item.subject, visit=said.visit or item.visit)


def _leaving(specimen: Specimen, said: Identity) -> Specimen:
    """With what is said left to its film."""
    subject, visit = specimen.subject * (not said.subject), specimen.visit * (not said.visit)
    return replace(specimen, subject=subject, visit=visit)


def _place_of(film: Film) -> tuple[str, ...]:
    # An ID has its folders before it where names clash.
    stem = film.path.stem
    return (*film.path.parts[:-1], stem if stem in film.id else film.id)


def _place(name: str, film: Film | None = None) -> tuple[str, ...]:
    return (*film.path.parts[:-1], name) if film else Path(name).parts or (name,)
