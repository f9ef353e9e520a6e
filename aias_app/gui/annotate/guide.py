"""Leading through what is missing: a specimen's parts in turn, the other side, the next film."""

from itertools import chain

from PySide6.QtCore import QObject, Signal

from aias_app.curves.protocol import Protocol
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.core.document import Document
from aias_app.study.editing import readings
from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

Step = tuple[Specimen | None, str]  # a part, and whose it is unless the film has no specimen yet


def has_steps(protocol: Protocol) -> bool:
    """Whether a film takes more than one outline."""
    return protocol.paired or len(protocol.parts) > 1


def steps_on(study: Study, film: Film, first: str | None = None) -> list[Step]:
    """What is missing on a film, starting with the specimen of this ID, or else the right one."""
    if film.status == "excluded":
        return []
    on_it = sorted(study.specimens_on(film.id), key=lambda s: (s.id != first, s.side != "right"))
    if not on_it:
        return [(None, part) for part in study.protocol.parts if film.status == "to do"]
    return [(each, part) for each in on_it if not each.absence for part in study.missing(each)]


def progress_hint(document: Document) -> str:
    study = document.study
    if not (document.film and has_steps(study.protocol)):
        return ""
    if steps := steps_on(study, study.films[document.film], document.current):
        return f"Next is “{named(study, steps[0])}”. [Space] trace it"
    return "This image is complete. [Space] next to trace"


def named(study: Study, step: Step) -> str:
    specimen, part = step
    side = specimen and study.protocol.paired and specimen.side
    return f"{side} {part}" if side else part


def remove_part_in_hand(document: Document) -> None:
    if (specimen := document.specimen) and document.part in specimen.reading.parts:
        where = specimen.id, document.part, document.signature()
        document.edit(f"Delete {document.part}", readings.remove_part, *where)


class Guide(QObject):
    """Each method selects a step, and says whether there was one."""

    crossed = Signal()  # from a traced side of a paired film to the other

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor, self._document = editor, editor.document
        self._skipped: set[tuple[str | None, str]] = set()
        editor.turned.connect(self._forget)

    def advance(self) -> bool:
        """To what is missing on this film and was not skipped, from the part in hand on."""
        document, film = self._document, self._editor.film
        if film is None:
            return False
        parts = document.study.protocol.parts
        earlier = {(document.current, part) for part in parts[: parts.index(document.part)]}
        steps = [s for s in steps_on(document.study, film, document.current) if not self._skips(s)]
        own = [step for step in steps if _key(step)[0] == document.current]
        return self._take(film, sorted(own, key=lambda step: _key(step) in earlier) or steps)

    def skip(self) -> bool:
        self._skipped.add((self._document.current, self._document.part))
        return self.advance()

    def back(self) -> bool:
        """To the part before the one in hand."""
        document = self._document
        parts = document.study.protocol.parts
        if place := parts.index(document.part):
            self._skipped.discard((document.current, parts[place - 1]))
            document.select_part(parts[place - 1])
        return bool(place)

    def next_film(self) -> bool:
        """The first after this one that lacks anything, going on from the top of the list."""
        study, films = self._document.study, list(self._document.study.films.values())
        here = films.index(self._editor.film) if self._editor.film else -1
        return any(
            self._take(film, steps_on(study, film))
            for film in chain(films[here + 1 :], films[: max(here, 0)])
        )

    def _take(self, film: Film, steps: list[Step]) -> bool:
        if steps:
            (specimen, part), left = steps[0], self._document.specimen
            self._document.select(specimen.id if specimen else (), films=[film.id], part=part)
            is_other = specimen and left and left.film == film.id and left.side != specimen.side
            if is_other and left and left.reading.parts:
                self.crossed.emit()
        return bool(steps)

    def _skips(self, step: Step) -> bool:
        return not self._skipped.isdisjoint([_key(step), (None, step[1])])

    def _forget(self) -> None:
        self._skipped.clear()


def _key(step: Step) -> tuple[str | None, str]:
    return step[0].id if step[0] else None, step[1]
