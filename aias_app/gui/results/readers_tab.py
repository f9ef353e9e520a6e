"""Gives the agreement of readers its place among the results."""

from aias_app.gui.core.document import Document
from aias_app.gui.readers.tab import Readers
from aias_app.gui.results.source import Source
from aias_app.gui.results.tab import Tab


class ReadersTab(Tab):
    asks = False

    def __init__(self, document: Document, source: Source) -> None:
        super().__init__(document, source)
        self.readers = Readers(document)
        self.grid.addWidget(self.readers)
        document.changed.connect(self.refresh)

    def prepare(self) -> None:
        self.readers.show_table(self.source.table if self.source.current else None)
