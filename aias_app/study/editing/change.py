"""The difference between two studies: what undo keeps, views redraw and the project file writes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from aias_app.study.state.covariates import Covariate
from aias_app.study.state.film import Film
from aias_app.study.state.ids import in_order
from aias_app.study.state.run import Run
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

T = TypeVar("T")
Rows = Mapping[str, tuple[T | None, T | None]]  # before and after by name; None where absent

TABLES = ("films", "specimens", "runs", "covariates")
VALUES = ("protocol", "settings", "model_file", "report")


@dataclass(frozen=True)
class Change:
    """Ask it, for instance, `id in change.specimens` or `"settings" in change.values`."""

    films: Rows[Film] = field(default_factory=dict)
    specimens: Rows[Specimen] = field(default_factory=dict)
    runs: Rows[Run] = field(default_factory=dict)
    covariates: Rows[Covariate] = field(default_factory=dict)
    values: Rows[Any] = field(default_factory=dict)

    @classmethod
    def between(cls, before: Study, after: Study) -> "Change":
        tables = {name: _rows(getattr(before, name), getattr(after, name)) for name in TABLES}
        values = [{name: getattr(study, name) for name in VALUES} for study in (before, after)]
        return cls(**tables, values=_rows(*values))

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def inverse(self) -> "Change":
        return Change(
            **{
                part: {name: (new, old) for name, (old, new) in rows.items()}
                for part, rows in vars(self).items()
            }
        )

    def then(self, later: "Change") -> "Change":
        """Both changes as one."""
        parts = {part: dict(rows) for part, rows in vars(self).items()}
        for part, rows in parts.items():
            for name, (old, new) in getattr(later, part).items():
                rows[name] = (rows[name][0] if name in rows else old, new)
        return Change(**parts)

    def applied_to(self, study: Study) -> Study:
        parts: dict[str, Any] = {name: new for name, (_, new) in self.values.items()}
        for part in TABLES:
            if rows := getattr(self, part):
                old = getattr(study, part)
                table = {**old, **{name: new for name, (_, new) in rows.items()}}
                grew = len(table) > len(old)
                for name, (_, new) in rows.items():
                    if new is None:
                        del table[name]
                parts[part] = in_order(table) if grew else table
        return replace(study, **parts)

    def alters_curves(self, before: Study, after: Study) -> bool:
        """Whether a model of `before` is no longer one of `after`."""
        if before.protocol.parts != after.protocol.parts:
            return True
        names = set(self.specimens)
        for film in self.films:
            names.update(specimen.id for specimen in after.specimens_on(film))
        return any(not _same_input(name, before, after) for name in names)


def _rows(before: Mapping[str, T], after: Mapping[str, T]) -> Rows[T]:
    if before is after:
        return {}
    find = before.get
    rows: dict[str, tuple[T | None, T | None]] = {
        name: (old, new)
        for name, new in after.items()
        if (old := find(name)) is not new and old != new
    }
    if len(before) + sum(old is None for old, _ in rows.values()) > len(after):
        rows.update({name: (old, None) for name, old in before.items() if name not in after})
    return rows


def _same_input(name: str, before: Study, after: Study) -> bool:
    def admitted(study: Study) -> Specimen | None:
        specimen = study.specimens.get(name)
        return specimen if specimen and study.admits(specimen) else None

    old, new = admitted(before), admitted(after)
    if old is None or new is None:
        return old is new
    return (
        before.scale(old) == after.scale(new)
        and before.identity(old) == after.identity(new)
        and before.mirrored(old, "right") == after.mirrored(new, "right")
        and old.reading.same_tracing(new.reading)
    )
