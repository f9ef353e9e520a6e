"""Attaching a table of covariates to the specimens, subjects or visits that it is about."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from aias_app.errors import InputError
from aias_app.formats import cells
from aias_app.formats.tabular.covariates import Covariates
from aias_app.formats.tabular.landmarks import match_ids
from aias_app.study.state.covariates import KEYS, Covariate, Holder
from aias_app.study.state.ids import Ids, in_order, unused, without
from aias_app.study.state.study import Study


def covariate_columns(study: Study, table: Covariates) -> tuple[dict[str, Covariate], list[str]]:
    """The columns as `add_covariates` takes them, and the rows that are about nobody here."""
    owners, keys = _holders(study, table)
    columns: dict[str, Covariate] = {}
    for column in (name for name in table.columns if name not in keys):
        numbers = table.numbers(column) or {}
        texts = {key: row[column] for key, row in table.rows.items() if row[column]}
        # Decimal commas and the like end here; a code such as 007 stays as it is.
        texts |= {key: f"{n:.15g}" for key, n in numbers.items() if not texts[key].isdecimal()}
        columns[column] = {owners[key]: text for key, text in texts.items() if key in owners}
    return columns, [key for key in table.rows if key not in owners]


def add_covariates(study: Study, columns: Mapping[str, Covariate]) -> Study:
    """A column joins one of the same name, or stands beside it if the two disagree on anyone."""
    table = dict(study.covariates)
    for name, column in columns.items():
        namesake = next((old for old in table if old.casefold() == name.casefold()), None)
        if namesake is None:
            table[name] = column
        elif _agree(study, table[namesake], column):
            table[namesake] = {**column, **table[namesake]}
        elif column not in table.values():
            table[unused(namesake, table)] = column
    return replace(study, covariates=in_order(table))


def remove_covariates(study: Study, columns: Ids) -> Study:
    return replace(study, covariates=without(study.covariates, columns))


def with_attached_keys(study: Study) -> Study:
    """With attached columns of subjects and visits as those fields, as the results take them."""
    keys = {name.casefold(): name for name in study.covariates if name.casefold() in KEYS}
    if not keys:
        return study
    columns = {name: study.covariate(name) for name in study.covariates}
    subjects, visits = (columns.pop(keys[key]) if key in keys else {} for key in KEYS)
    specimens = {
        name: replace(s, subject=subjects.get(name, s.subject), visit=visits.get(name, s.visit))
        for name, s in study.specimens.items()
    }
    others = {
        name: {Holder(specimen): text for specimen, text in column.items()}
        for name, column in columns.items()
    }
    return replace(study, specimens=specimens, covariates=others)


def _holders(study: Study, table: Covariates) -> tuple[dict[str, Holder], set[str]]:
    """Whom each row is about, and the columns of sides and visits that go to say so."""
    specimens, films = study.specimens.values(), study.films.values()
    subjects = {each.subject for each in specimens} | {each.subject for each in films}
    visits = ({each.visit for each in specimens} | {each.visit for each in films}) - {""}
    side_column = table.side_column if any(each.side for each in specimens) else None
    visit_column = table.visit_column if visits else None
    ids, named = dict.fromkeys(table.ids.values()), dict[str, Holder]()
    kinds = {"subject": subjects - {""}, "film": study.films, "specimen": study.specimens}
    matches = {kind: match_ids(ids, names) for kind, names in kinds.items()}
    # Where films and subjects are both numbered, the kind that fits most rows is the one meant.
    for kind in sorted(matches, key=lambda kind: -len(matches[kind])):
        named = {key: Holder(**{kind: name}) for key, name in matches[kind].items()} | named
    meant = _visits(
        {row[visit_column] for row in table.rows.values()} if visit_column else (), visits
    )
    found: dict[Holder, str] = {}
    found_for: dict[str, Holder] = {}
    keys: set[str] = set()
    for key, row in table.rows.items():
        if (holder := named.get(table.ids[key])) is None:
            continue
        if side_column and row[side_column] and not holder.specimen:
            holder = holder._replace(side=cells.side(row[side_column]) or "")
            keys.add(side_column)
        if visit_column and row[visit_column] and holder.subject:
            if row[visit_column] not in meant:
                continue
            holder = holder._replace(visit=meant[row[visit_column]])
            keys.add(visit_column)
        first = found.setdefault(holder, key)
        found_for[key] = holder
        if not _alike(table, first, key):
            lacking = "visits" if table.visit_column and not holder.visit else "sides"
            raise InputError(
                f"The rows of {first} and {key} differ, but the specimens have no {lacking} to "
                "tell them apart. Give them those first."
            )
    return found_for, keys


def _visits(typed: Collection[str], known: Collection[str]) -> dict[str, str]:
    """The study's visit for each of a table's. A bare 2 may mean V02."""

    meant = match_ids(typed, known)
    for text in typed:
        alike = [each for each in known if _numbers_in(each) == [cells.number(text)]]
        if len(alike) == 1:
            meant.setdefault(text, alike[0])
    return meant


def _numbers_in(text: str) -> list[float]:
    return [float(digits) for digits in re.findall(r"\d+", text)]


def _alike(table: Covariates, first: str, second: str) -> bool:
    others = set(table.columns) - {table.side_column, table.visit_column}
    return all(table.rows[first][name] == table.rows[second][name] for name in others)


def _agree(study: Study, old: Covariate, new: Covariate) -> bool:
    both = replace(study, covariates={"old": old, "new": new})
    pairs: list[tuple[Mapping, Mapping]] = [
        (old, new),
        (both.covariate("old"), both.covariate("new")),
    ]
    return all(
        a[key].casefold() == b[key].casefold() for a, b in pairs for key in a.keys() & b.keys()
    )
