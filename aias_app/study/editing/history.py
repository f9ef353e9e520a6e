"""Undo and redo. A step keeps only the rows that it changed, so a large study costs no more."""

from collections import deque
from dataclasses import dataclass, replace

from aias_app.study.editing.change import Change
from aias_app.study.state.film import Film

MAX_STEPS = 500


@dataclass
class _Step:
    label: str
    change: Change


class History:
    def __init__(self) -> None:
        self._done: deque[_Step] = deque(maxlen=MAX_STEPS)
        self._undone: list[_Step] = []
        self._merge = ""

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def record(self, label: str, change: Change, merge: str = "") -> None:
        if merge and merge == self._merge:
            change = self._done.pop().change.then(change)
        self._done.append(_Step(label, change))
        self._undone.clear()
        self._merge = merge

    def undo(self) -> Change:
        """The change that takes the last step back."""
        self._undone.append(self._done.pop())
        self._merge = ""
        return self._undone[-1].change.inverse()

    def redo(self) -> Change:
        self._done.append(self._undone.pop())
        return self._done[-1].change

    def amend(self, change: Change) -> None:
        """Rewrite the steps as though these fields of films had always had their new values."""

        def amended(film: Film | None) -> Film | None:
            old, new = change.films.get(film.id, (None, None)) if film else (None, None)
            if not (film and old and new):
                return film
            kept = (key for key, value in vars(old).items() if getattr(film, key) == value)
            return replace(film, **{key: getattr(new, key) for key in kept})

        for step in (*self._done, *self._undone):
            rows = step.change.films
            touched = rows.keys() & change.films.keys()
            films = {name: (amended(rows[name][0]), amended(rows[name][1])) for name in touched}
            if films:
                step.change = replace(step.change, films={**rows, **films})
