"""Searching the project's images."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from aias_app.formats.pictures.images import Header, readable_header
from aias_app.gui.autotrace.review import NOTICE, noun
from aias_app.gui.autotrace.trainer import Trainer
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.core.document import Level
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import automatic
from aias_app.study.editing.films import adopt_headers, in_use, is_same
from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.words import counted, listed

if TYPE_CHECKING:
    from aias_app.imaging.autotrace.searcher import Searcher


class Found(NamedTuple):
    film: Film
    specimens: list[Specimen]
    header: Header | None
    error: str  # why the image could not be read


@dataclass
class _Tally:
    noun: str
    wanted: int  # images
    searched: int = 0
    found: int = 0  # specimens
    missed: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        some = f"{self.searched:,} of " * (self.searched < self.wanted)
        text = f"Found {counted(self.found, self.noun)} in {some}{counted(self.wanted, 'image')}."
        if self.missed:
            text += f" Not found: {listed(self.missed)}."
        if self.errors:
            text += f" {len(self.errors):,} could not be read: {'; '.join(self.errors[:2])}"
        return text


class Tracer(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, trainer: Trainer, review: Callable[[], object]) -> None:
        super().__init__(editor)
        self._editor, self._document, self._trainer = editor, editor.document, trainer
        self.job: Job | None = None
        self._review, self._batches = review, 0

    def trace_this(self) -> None:
        if film := self._editor.film:
            self._trainer.when_ready(partial(self._start, [film]))

    def trace_remaining(self) -> None:
        self._trainer.when_ready(partial(self._start, automatic.untraced(self._document.study)))

    def trace_again(self) -> None:
        self._trainer.when_ready(partial(self._start, automatic.not_found(self._document.study)))

    def _start(self, films: Sequence[Film], searcher: "Searcher") -> None:
        if self.job or not films:
            return

        study = self._document.study

        def work(job: Job) -> Iterator[Found]:
            from aias_app.study.tracing.batch import trace
            from aias_app.study.tracing.outlines import as_specimen

            job.progress(0, len(films))
            results = trace(searcher, [film.path for film in films])
            for done, (film, traced) in enumerate(zip(films, results, strict=True), 1):
                specimens = list(map(as_specimen, traced.fits))
                header, error = readable_header(film.path), traced.error
                if header and in_use(study, film) and not is_same(film, header):
                    specimens, error = [], f"{film.path}: is no longer the image that was traced"
                yield Found(film, specimens, header, error)
                job.progress(done, len(films))

        self._batches += 1
        tally, history = _Tally(noun(study), len(films)), self._document.history

        def ended() -> None:
            self.job = None
            if len(films) > 1 and self._document.history is history:  # else another project is open
                level: Level = "warning" if tally.missed or tally.errors else "info"
                buttons = {"Review": self._review} if tally.found else {}
                self._document.notify(str(tally), buttons, level, NOTICE)
            self.changed.emit()

        self._document.dismiss(NOTICE)
        self.job = self._document.jobs.start(
            work, "Tracing", on_items=partial(self._add, tally), on_end=ended
        )
        self.changed.emit()

    def _add(self, tally: _Tally, results: list[Found]) -> None:
        document, before = self._document, self._document.study
        found = {each.film.id: each.specimens for each in results if not each.error}
        # A film that was never shown has not yet given its pixel size.
        document.amend(adopt_headers, {each.film.id: each.header for each in results})
        tally.searched += len(found)
        tally.errors += [each.error for each in results if each.error]
        merge = f"{NOTICE} {self._batches}"
        document.edit("Trace automatically", automatic.add_found, found, merge=merge)
        rows = [each for film in found for each in document.study.specimens_on(film)]
        tally.missed += [each.id for each in rows if each.absence == "not found"]
        new = [s for s in rows if s.reading.automatic and s is not before.specimens.get(s.id)]
        tally.found += len(new)
        shown = [each.id for each in new if each.film == document.film]
        if shown and (tally.wanted == 1 or self._editor.outline is None):
            document.select(shown[0])
        if tally.wanted == 1 and (tally.missed or not new):
            self._explain(results[0], tally.missed)

    def _explain(self, found: Found, missed: Sequence[str]) -> None:
        film, specimens, _, error = found
        if error:
            self._document.complain(error)
        elif specimens and not missed:
            self._document.say(f"What was found in {film.id} already has an outline.")
        else:
            text = f"Not found: {listed(missed or [film.id])}. "
            text += "If it is there, drop the shape on it (J) or trace it."
            self._document.notify(text, level="warning", key=NOTICE)
