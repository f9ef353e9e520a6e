"""What the tabs of the Compare step have in common."""

from aias_app.gui.compare.lab import Lab
from aias_app.gui.core.document import Document
from aias_app.gui.plots.grid import PanelGrid


class View(PanelGrid):
    needs_runs = True

    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document)
        self.lab = lab
        lab.changed.connect(self.refresh)
