"""Attaching a table of covariates to the specimens, subjects or visits that it is about."""

from collections.abc import Mapping
from dataclasses import replace

from aias_app.formats.tabular.covariates import Covariates
from aias_app.formats.tabular.landmarks import match_ids
from aias_app.study.state.covariates import Covariate, Holder
from aias_app.study.state.ids import Ids, in_order, unused, without
from aias_app.study.state.study import Study


def covariate_columns(study: Study, table: Covariates) -> tuple[dict[str, Covariate], list[str]]:
    """The columns as `add_covariates` takes them, and the rows that are about nobody here."""
    owners = {k: Holder(name) for k, name in match_ids(table.rows, study.specimens).items()}
    columns: dict[str, Covariate] = {}
    for column in table.columns:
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


def _agree(study: Study, old: Covariate, new: Covariate) -> bool:
    both = replace(study, covariates={"old": old, "new": new})
    pairs: list[tuple[Mapping, Mapping]] = [
        (old, new),
        (both.covariate("old"), both.covariate("new")),
    ]
    return all(
        a[key].casefold() == b[key].casefold() for a, b in pairs for key in a.keys() & b.keys()
    )
