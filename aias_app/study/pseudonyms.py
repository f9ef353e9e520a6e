"""A copy of a project that names nobody, and the key that leads back."""

import re
import secrets
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files, saving
from aias_app.formats.tabular.tables import write_table
from aias_app.progress import Progress, unreported
from aias_app.study import copies
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.editing.covariates import with_attached_keys
from aias_app.study.project.file import SUFFIX, write_project
from aias_app.study.state.covariates import Holder
from aias_app.study.state.film import Film
from aias_app.study.state.ids import in_order
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

PROJECT = f"study{SUFFIX}"
IN_THE_KEY = "See the key"
_PERSONAL_COLUMN = re.compile(
    r"(?i)name|birth|born|record|address|phone|mail|postc|patient|accession|initials"
    r"|(?<![a-z])(id|pid|eid|dob|mrn|nhs|ssn|date|zip|no|nr|number)(?![a-z])"
)
_DATE_OR_NUMBER = re.compile(r"(?<![.\d])\d{5,}|\d+[-/. ]\w+[-/. ]\d+")
_KEY = ("curve", "subject", "visit", "image", "group", "reason", "note")


def safe_covariates(study: Study) -> list[str]:
    """Those that look like measures or groups, and not like names, dates or record numbers."""

    def is_safe(name: str) -> bool:
        column = study.covariate(name)
        texts = set(column.values())
        if _PERSONAL_COLUMN.search(name) or any(map(_DATE_OR_NUMBER.search, texts)):
            return False
        if all(text.isdecimal() for text in texts) and any(len(text) > 3 for text in texts):
            return False  # years of birth, or short record numbers
        return all(map(cells.is_number, texts)) or 2 * len(_shared(study, column)) >= len(texts)

    study = with_attached_keys(study)
    return list(filter(is_safe, study.covariates))


def pseudonymise(
    study: Study,
    folder: Path | str,
    key: Path | str,
    covariates: Collection[str] | None = None,
    images: bool = True,
    progress: Progress = unreported,
) -> Path:
    """Write the copy into an empty folder, and the key outside it. Give the copy's project.

    It keeps these `covariates`, by default the safe ones. The others, and notes, go into the key.
    """
    folder, key = files.absolute(Path(folder)), Path(key)
    kept = safe_covariates(study) if covariates is None else covariates
    _check(study, folder, key, kept)
    study = with_attached_keys(with_headers(study, study.specimens.values()))
    kept = [name for name in kept if name in study.covariates]
    names = _Pseudonyms(study)
    with saving.together(under=folder):
        originals = {names.films[name]: film for name, film in study.films.items()}
        # In the order of the pseudonyms, or the files' times would tell that of the names.
        bare = copies.bare_films(in_order(originals), folder, images, progress)
        copy = Study(
            {name: names.film(originals[name], film) for name, film in bare.items()},
            in_order({each.id: each for each in map(names.specimen, study.specimens.values())}),
            protocol=study.protocol,
            settings=study.settings,
            covariates={name: names.column(study.covariate(name)) for name in sorted(kept)},
        )
        write_project(folder / PROJECT, copy)
        left_out = [name for name in study.covariates if name not in kept]
        header = [*_KEY[:4], *(f"original_{name}" for name in _KEY), "path", *left_out]
        write_table(key, files.distinct(header), _key_rows(study, copy, names, left_out))
        with saving.atomic(key, durable=True) as draft:
            draft.chmod(0o600)
    return folder / PROJECT


class _Pseudonyms:
    def __init__(self, study: Study) -> None:
        self._study = study
        specimens, films = study.specimens.values(), study.films.values()
        self._people = _numbered(
            [*map(self._of_film, films), *(_person(study, s) for s in specimens)]
        )
        seen = {(self._of_film(film), film.visit) for film in films}
        seen |= {(_person(study, each), study.identity(each).visit) for each in specimens}
        self._visits = _undated(seen)
        self._reasons = _shared(study, {each.id: each.reason for each in specimens})
        told = Counter(text for text, _ in {(film.reason, self._of_film(film)) for film in films})
        self._reasons |= {text for text, people in told.items() if people > 1}
        self._groups = _shared(study, {each.id: each.group for each in specimens})
        self.films = _distinct({f.id: self._stem(self._of_film(f), f.visit) for f in films})
        self.specimens = _distinct({each.id: self._name(each) for each in specimens})

    def film(self, old: Film, bare: Film) -> Film:
        person = self._of_film(old)
        subject, visit = self._people[person], self._visits[person, old.visit]
        reason = self._reason(old.reason)
        return replace(bare, status=old.status, reason=reason, subject=subject, visit=visit)

    def specimen(self, old: Specimen) -> Specimen:
        person, visit = _person(self._study, old), self._study.identity(old).visit
        return Specimen(
            self.specimens[old.id],
            old.readings,
            old.chosen,
            film=self.films.get(old.film or ""),
            side=old.side,
            subject=self._people[person],
            visit=self._visits[person, visit],
            group=old.group if old.group in self._groups else "",
            calibration=old.calibration,
            absence=old.absence,
            reason=self._reason(old.reason),
        )

    def column(self, values: Mapping[str, str]) -> dict[Holder, str]:
        return {
            Holder(name): text
            for name, text in sorted((self.specimens[n], t) for n, t in values.items())
        }

    def _of_film(self, film: Film) -> str:
        on_it = (each.subject for each in self._study.specimens_on(film.id))
        return film.subject or next(filter(None, on_it), film.id)

    def _stem(self, person: str, visit: str) -> str:
        return "_".join(filter(None, [self._people[person], self._visits[person, visit]]))

    def _name(self, specimen: Specimen) -> str:
        stem = self._stem(_person(self._study, specimen), self._study.identity(specimen).visit)
        return f"{stem}_{specimen.side}" if specimen.side else stem

    def _reason(self, text: str) -> str:
        return text if not text or text in self._reasons else IN_THE_KEY


def _person(study: Study, specimen: Specimen) -> str:
    return study.identity(specimen).subject or specimen.id


def _shared(study: Study, texts: Mapping[str, str]) -> set[str]:
    """Of the specimens' texts, those that several people have: they tell nobody apart."""
    people: dict[str, set[str]] = {}
    for name, text in texts.items():
        people.setdefault(text, set()).add(_person(study, study.specimens[name]))
    return {text for text, some in people.items() if len(some) > 1}


def _numbered(people: Collection[str]) -> dict[str, str]:
    shuffled = list(set(people))
    secrets.SystemRandom().shuffle(shuffled)
    digits = max(3, len(str(len(shuffled))))
    return {person: f"S{number:0{digits}}" for number, person in enumerate(shuffled, 1)}


def is_pseudonym(subject: str) -> bool:
    return bool(re.fullmatch(r"S\d{3,}", subject))


def _undated(seen: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Where any visit is a date or a long number, each person's are numbered in turn."""
    if not any(_DATE_OR_NUMBER.search(visit) for _, visit in seen):
        return {each: each[1] for each in seen}
    counts, visits = Counter[str](), {}
    for person, visit in sorted(seen, key=lambda each: files.natural_order(each[1])):
        counts[person] += bool(visit)
        visits[person, visit] = str(counts[person]) if visit else ""
    return visits


def _distinct(wanted: Mapping[str, str]) -> dict[str, str]:
    return dict(zip(wanted, files.distinct(wanted.values(), fold=True), strict=True))


def _check(study: Study, folder: Path, key: Path, covariates: Collection[str]) -> None:
    if unknown := [name for name in covariates if name not in study.covariates]:
        raise InputError(f"The project has no covariate {unknown[0]}.")
    if key.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{key}: would be passed on with the copy; keep the key elsewhere")
    if key.exists():
        raise InputError(f"{key}: exists, and may be the only key to another copy")
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty, and all in it would be passed on")


def _key_rows(
    study: Study, copy: Study, names: _Pseudonyms, covariates: Collection[str]
) -> Iterator[list[object]]:
    columns = [study.covariate(name) for name in covariates]
    for old in study.specimens.values():
        new, film, who = (
            copy.specimens[names.specimens[old.id]],
            study.film_of(old),
            study.identity(old),
        )
        notes = "; ".join(filter(None, [film.note if film else "", old.note]))
        reason = (study.excluded_by(old) or old).reason
        yield [
            *(new.id, new.subject, new.visit, new.film),
            *(old.id, who.subject, who.visit, old.film, old.group, reason, notes),
            film and film.path,
            *(column.get(old.id) for column in columns),
        ]
    for film in study.films.values():
        if not study.specimens_on(film.id):
            twin = copy.films[names.films[film.id]]
            own = film.subject, film.visit, film.id, None, film.reason, film.note, film.path
            yield [None, twin.subject, twin.visit, twin.id, None, *own]
