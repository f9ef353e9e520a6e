"""Searching the project's images, and going through what was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from aias_app.formats.pictures.images import Header, readable_header
from aias_app.gui.autotrace.tutor import Tutor
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.core.document import Level
from aias_app.gui.core.jobs import Job
from aias_app.gui.listing.rows import ALL, REVIEW
from aias_app.study.editing import automatic, edits, review
from aias_app.study.editing.films import adopt_headers, in_use, is_same
from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.words import counted, listed

if TYPE_CHECKING:
    from aias_app.imaging.asm.searcher import Searcher

_NOTICE = "automatic tracing"


class Found(NamedTuple):
    film: Film
    specimens: list[Specimen]
    header: Header | None
    error: str  # why the image could not be read


@dataclass
class _Tally:
    wanted: int
    found: int = 0
    missed: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        text = f"Traced {self.found:,} of {counted(self.wanted, 'image')}."
        if self.missed:
            text += f" Not found in {listed(self.missed)}."
        if self.errors:
            text += f" {len(self.errors):,} could not be read: {'; '.join(self.errors[:2])}"
        return text


class Tracer(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, tutor: Tutor) -> None:
        super().__init__(editor)
        self._editor, self._document, self._tutor = editor, editor.document, tutor
        self.job: Job | None = None
        self._batches = 0

    def trace_this(self) -> None:
        if film := self._editor.film:
            self._tutor.when_ready(partial(self._start, [film]))

    def trace_remaining(self) -> None:
        self._tutor.when_ready(partial(self._start, automatic.untraced(self._document.study)))

    def review(self) -> None:
        """Show the queue in the list, and its least confident outline on the canvas."""
        document = self._document
        document.dismiss(_NOTICE)
        waiting = automatic.to_review(document.study)
        document.filter_requested.emit(REVIEW if waiting else ALL)
        if waiting:
            document.page_requested.emit("Annotate")
            document.select(waiting[0].id)
        else:
            document.say("No automatic outline is left to review.")

    def accept(self) -> None:
        """Then on to the film's other automatic outline, or else to the next in the queue."""
        document = self._document
        queue, accepted = automatic.to_review(document.study), document.specimen
        if accepted is None:
            return
        document.edit("Accept", review.set_status, accepted.id, "checked", document.signature())
        names = [each.id for each in queue]
        later = names[names.index(accepted.id) + 1 :] if accepted.id in names else []
        beside = [each.id for each in queue if each.film == accepted.film and each is not accepted]
        if following := beside + later:
            document.select(following[0])
        else:
            self.review()

    def discard(self) -> None:
        """The image stays in view, to be traced another way."""
        self._document.edit("Discard", edits.remove_specimens, [self._document.current])

    def _start(self, films: Sequence[Film], searcher: "Searcher") -> None:
        if self.job or not films:
            return

        study = self._document.study

        def work(job: Job) -> Iterator[Found]:
            from aias_app.study.tracing import as_specimen, trace

            job.progress(0, len(films))
            results = trace(searcher, [film.path for film in films])
            for done, (film, traced) in enumerate(zip(films, results, strict=True), 1):
                specimens = [as_specimen(fit, searcher.closed) for fit in traced.fits]
                header, error = readable_header(film.path), traced.error
                if header and in_use(study, film) and not is_same(film, header):
                    specimens, error = [], f"{film.path}: is no longer the image that was traced"
                yield Found(film, specimens, header, error)
                job.progress(done, len(films))

        self._batches += 1
        tally, history = _Tally(len(films)), self._document.history

        def ended() -> None:
            self.job = None
            if len(films) > 1 and self._document.history is history:  # else another project is open
                level: Level = "warning" if tally.missed or tally.errors else "info"
                buttons = {"Review": self.review} if tally.found else {}
                self._document.notify(str(tally), buttons, level, _NOTICE)
            self.changed.emit()

        self._document.dismiss(_NOTICE)
        self.job = self._document.jobs.start(
            work, "Tracing", on_items=partial(self._add, tally), on_end=ended
        )
        self.changed.emit()

    def _add(self, tally: _Tally, results: list[Found]) -> None:
        document, before = self._document, self._document.study
        found = {each.film.id: each.specimens for each in results if each.specimens}
        # A film that was never shown has not yet given its pixel size.
        document.amend(adopt_headers, {each.film.id: each.header for each in results})
        tally.found += len(found)
        tally.errors += [each.error for each in results if each.error]
        tally.missed += [each.film.id for each in results if not (each.specimens or each.error)]
        merge = f"{_NOTICE} {self._batches}"
        added = document.edit("Trace automatically", automatic.add_found, found, merge=merge)
        if document.film in found and (tally.wanted == 1 or self._editor.outline is None):
            on_film = document.study.specimens_on(document.film)
            if new := [each.id for each in on_film if each.id not in before.specimens]:
                document.select(new[0])
        if tally.wanted == 1 and not added:
            self._explain(results[0])

    def _explain(self, found: Found) -> None:
        film, specimens, _, error = found
        if error:
            self._document.complain(error)
        elif specimens:
            self._document.say(f"What was found in {film.id} already has an outline.")
        else:
            text = f"Not found in {film.id}. If it is there, drop the shape on it (J) or trace it."
            self._document.notify(text, level="warning", key=_NOTICE)
