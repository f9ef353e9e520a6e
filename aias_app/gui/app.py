"""Starting the application."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from aias_app.gui.window import Window


def run(paths: list[Path], sample: str | None = None) -> int:
    app = QApplication(["aias"], applicationName="AIAS", organizationName="AIAS")
    window = Window()
    window.show()
    window.pages.turn_to("Annotate")
    return app.exec()
