"""Starting the application."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from aias_app.gui.pages import PAGES
from aias_app.gui.window import Window


def run(paths: list[Path], sample: str | None = None) -> int:
    app = QApplication(["aias"])
    app.setApplicationName("AIAS")
    app.setOrganizationName("AIAS")
    window = Window()
    window.show()
    app.processEvents()
    window.install_parts()
    for name in PAGES:
        window.pages.page(name)
    window.project.offer_drafts()
    if sample:
        window.project.open_sample(sample)
    window.open_paths(paths)
    return app.exec()
