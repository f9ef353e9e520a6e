"""Lists to choose from, whose entries follow the data."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox

from aias_app.gui.controls.widgets import combo_box


def fill(box: QComboBox, entries: Mapping[Any, str], wanted: object = None) -> None:
    """Offer these values under these words, and keep the choice where it is still among them."""
    wanted = box.currentData() if wanted is None else wanted
    box.blockSignals(True)
    if [(box.itemData(k), box.itemText(k)) for k in range(box.count())] != list(entries.items()):
        box.clear()
        for value, text in entries.items():
            box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(wanted), 0))
    box.blockSignals(False)


def chooser(name: str, on_change: Callable[[], object]) -> QComboBox:
    box = combo_box(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setToolTip(name)
    box.setMaximumWidth(220)
    box.currentIndexChanged.connect(lambda _: on_change())
    return box
