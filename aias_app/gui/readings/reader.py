"""The name that signs what is traced. It is asked for once, and kept on this computer."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from aias_app.curves.protocol import Protocol
from aias_app.gui.controls.widgets import action, literal
from aias_app.gui.core.document import Document
from aias_app.study.editing import readings
from aias_app.study.editing.change import Change
from aias_app.study.readers.blind import is_blind
from aias_app.study.state.reading import Signature

LONGEST_NAME = 60
_NAME, _ASKED, _NOTICE = "reader/name", "reader/asked", "reader"


class ReaderName(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self._since = Signature().time
        self._traced_on: str | None = None  # the film of the last tracing that has no name
        self.action = action(self, "", self.ask)
        self._adopt(str(QSettings().value(_NAME, "")))
        document.was_reset.connect(self._opened)
        document.changed.connect(self._note)
        document.selection_changed.connect(self._turned)

    def ask(self) -> None:
        dialog = QInputDialog(self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Reader")
        dialog.setLabelText("Your name or initials, which sign what you trace:")
        dialog.setTextValue(self._document.reader)
        dialog.textValueSelected.connect(self._named)
        dialog.open()

    def _named(self, name: str) -> None:
        document = self._document
        self._adopt(name.strip()[:LONGEST_NAME])
        QSettings().setValue(_NAME, document.reader)
        document.dismiss(_NOTICE)
        document.edit("Sign", readings.sign, document.reader, self._since)
        self._since = Signature().time

    def _adopt(self, name: str) -> None:
        self._document.reader = name
        self.action.setText(f"&Reader: {literal(name)}…" if name else "&Reader's name…")

    def _opened(self) -> None:
        """Colleagues share computers, so a blind reading always says in whose name it is."""
        document = self._document
        self._traced_on, self._since = None, Signature().time
        if is_blind(document.study):
            if document.reader:
                text = f"You are reading as {document.reader}."
                document.notify(text, {"Change…": self.ask}, key=_NOTICE)
            else:
                self._offer()

    def _note(self, change: Change) -> None:
        document, specimen = self._document, self._document.specimen
        if document.reader or specimen is None or specimen.id not in change.specimens:
            return
        is_study = document.study.protocol != Protocol() or any(r.reader for r in specimen.readings)
        if is_study and specimen.reading.time >= self._since and not specimen.reading.automatic:
            self._traced_on = specimen.film

    def _turned(self) -> None:
        """A notice moves the canvas, so it waits for the next film."""
        if self._traced_on not in (None, self._document.film):
            self._traced_on = None
            if not (self._document.reader or QSettings().value(_ASKED, False, bool)):
                QSettings().setValue(_ASKED, True)
                self._offer()

    def _offer(self) -> None:
        text = "Who is tracing? A name tells your readings from a colleague's."
        self._document.notify(text, {"Enter your name…": self.ask}, key=_NOTICE)
