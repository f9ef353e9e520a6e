"""The open study, and all else that the window's parts share. They know each other only by it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, Signal

from aias_app.errors import InputError
from aias_app.gui.core.jobs import Jobs
from aias_app.study.editing.change import Change
from aias_app.study.editing.history import History
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Signature
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

if TYPE_CHECKING:
    from aias_app.model.result import Result

Level = Literal["info", "warning", "error"]


@dataclass(frozen=True)
class Notice:
    key: str
    text: str
    level: Level = "info"
    buttons: Mapping[str, Callable[[], object]] = field(default_factory=dict)


class Document(QObject):
    changed = Signal(Change)  # after every edit, undo, redo and reset
    curves_changed = Signal()  # after those that alter `study.configurations()`
    was_reset = Signal()  # another project is open; comes before its `changed`
    selection_changed = Signal()
    flags_changed = Signal()
    said = Signal(str)
    notified = Signal(Notice)
    dismissed = Signal(str)
    page_requested = Signal(str)  # "Annotate", "Model", "Results" or "Compare"
    filter_requested = Signal(str)  # one of the list's views, such as "To review" or "Flagged"
    model_wanted = Signal()  # the user is to be asked for a model file
    onward_wanted = Signal()  # the space bar, in the list
    model_chosen = Signal(Path)
    tracing_model_changed = Signal()
    project_requested = Signal(Path)
    import_requested = Signal(list)  # paths of files and folders that hold curves or images

    def __init__(self, study: Study | None = None) -> None:
        super().__init__()
        self.study = study or Study()
        self.curves_revision = 0
        self.history = History()
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.complain)
        self.selection: tuple[str, ...] = ()  # specimens
        self.selected_films: tuple[str, ...] = ()  # theirs, and chosen films that have none
        self.current: str | None = None
        self.part = self.study.protocol.parts[0]  # the structure or free point in hand
        self.reader = ""  # who is at work
        self.film: str | None = None
        self.upcoming: tuple[str, ...] = ()  # the films next to this one in the list
        self.missing: frozenset[str] = frozenset()  # films whose image is not where it was
        self.result: Result | None = None  # the Model page's newest model
        self.tracing_model: Path | None = None  # an open model file that can search images
        self._flags: dict[str, Mapping[str, str]] = {}

    @property
    def specimen(self) -> Specimen | None:
        """The current one."""
        return None if self.current is None else self.study.specimens.get(self.current)

    @property
    def outline(self) -> Outline | None:
        """The current specimen's, of the part in hand."""
        return self.specimen.outlines.get(self.part) if self.specimen else None

    def signature(self) -> Signature:
        return Signature(self.reader)

    def edit(
        self, label: str, edit: Callable[..., Study], /, *args: Any, merge: str = "", **values: Any
    ) -> bool:
        """Make `edit(study, *args, **values)` one undo step, and say whether it changed anything.

        Successive edits with the same `merge` key, such as a spin box's, are a single step.
        """
        try:
            study = edit(self.study, *args, **values)
        except InputError as error:
            self.complain(str(error))
            return False
        if change := Change.between(self.study, study):
            self.history.record(label, change, merge)
            self._become(study, change)
        return bool(change)

    def amend(self, edit: Callable[..., Study], /, *args: Any, **values: Any) -> None:
        """Note a fact about films, such as a header's pixel size. Undo leaves it in place."""
        study = edit(self.study, *args, **values)
        if change := Change.between(self.study, study):
            self.history.amend(change)
            self._become(study, change)

    def undo(self) -> None:
        if label := self.history.undo_label:
            self._replay(self.history.undo(), f"Undone: {label}")

    def redo(self) -> None:
        if label := self.history.redo_label:
            self._replay(self.history.redo(), f"Redone: {label}")

    def reset(self, study: Study) -> None:
        """Turn to another project."""
        self.jobs.cancel()
        change = Change.between(self.study, study)
        self.study, self.history, self.result, self._flags = study, History(), None, {}
        self.selection, self.selected_films, self.current, self.film = (), (), None, None
        self.upcoming, self.missing, self.tracing_model = (), frozenset(), None
        self.part = study.protocol.parts[0]
        self.curves_revision += 1
        self.was_reset.emit()
        self.changed.emit(change)
        for signal in (self.flags_changed, self.selection_changed):
            signal.emit()
        self.curves_changed.emit()

    def select(
        self,
        ids: str | Iterable[str],
        current: str | None = None,
        films: Iterable[str] = (),
        part: str | None = None,
    ) -> None:
        """Select specimens in every view. The current one is by default the first."""
        if self._choose([ids] if isinstance(ids, str) else ids, current, films, part):
            self.selection_changed.emit()

    def select_part(self, part: str) -> None:
        self.select(self.selection, self.current, self.selected_films, part)

    def select_film(self, film: str) -> None:
        """Show a film, with none of its specimens selected."""
        self.select((), films=[film])

    def set_flags(self, source: str, flags: Mapping[str, str]) -> None:
        """Flag specimens in the list, with a few words each, in place of this source's last."""
        if self._flags.get(source, {}) != flags:
            self._flags[source] = flags
            self.flags_changed.emit()

    def flags(self, specimen: str) -> list[str]:
        return [flags[specimen] for flags in self._flags.values() if specimen in flags]

    def set_missing(self, films: Iterable[str]) -> None:
        self.missing = frozenset(films)
        self.flags_changed.emit()

    def set_tracing_model(self, path: Path | None) -> None:
        self.tracing_model = path
        self.tracing_model_changed.emit()

    def say(self, text: str) -> None:
        """Show a line in the status bar for a few seconds."""
        self.said.emit(text)

    def notify(
        self,
        text: str,
        buttons: Mapping[str, Callable[[], object]] | None = None,
        level: Level = "info",
        key: str = "",
    ) -> None:
        """Show a bar above the page, until it is closed, answered or replaced by its `key`."""
        self.notified.emit(Notice(key or text, text, level, buttons or {}))

    def complain(self, text: str) -> None:
        self.notify(text, level="error")

    def dismiss(self, key: str) -> None:
        self.dismissed.emit(key)

    def _replay(self, change: Change, message: str) -> None:
        self._become(change.applied_to(self.study), change)
        # Show what came back, for an undo out of sight looks like none.
        present = [name for name in change.specimens if name in self.study.specimens]
        if present and self.current not in present:
            self.select(present)
        self.say(message)

    def _become(self, study: Study, change: Change) -> None:
        altered = change.alters_curves(self.study, study)
        self.study = study
        self.curves_revision += altered
        shown = [] if self.film is None else [self.film]
        moved = self._choose(self.selection, self.current, [*shown, *self.selected_films])
        self.changed.emit(change)
        if moved:
            self.selection_changed.emit()
        if altered:
            self.curves_changed.emit()

    def _choose(
        self, ids: Iterable[str], current: str | None, films: Iterable[str], part: str | None = None
    ) -> bool:
        """Take what exists of these as the selection, and say whether that is a new one."""
        before = self.selection, self.selected_films, self.current, self.film, self.part
        specimens, parts = self.study.specimens, self.study.protocol.parts
        self.selection = tuple(name for name in dict.fromkeys(ids) if name in specimens)
        self.current = current if current in self.selection else next(iter(self.selection), None)
        under = dict.fromkeys([*films, *(specimens[name].film for name in self.selection)])
        self.selected_films = tuple(name for name in under if name and name in self.study.films)
        self.film = self.specimen.film if self.specimen else next(iter(self.selected_films), None)
        self.part = next(name for name in (part or self.part, parts[0]) if name in parts)
        return before != (self.selection, self.selected_films, self.current, self.film, self.part)
