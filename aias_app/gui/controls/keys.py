"""Commands have single keys, which must yield to a focused control that has a use for them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QListWidget,
    QTextEdit,
    QWidget,
)

_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_TYPED_IN = (QComboBox, QListWidget, QAbstractSpinBox)


def keeps(control: QWidget | None, event: QKeyEvent) -> bool:
    """Text fields keep their letters without being told."""
    if event.modifiers() & _COMMANDING:
        return False
    if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
        return isinstance(control, (*_TYPED_IN, QAbstractSlider, QTextEdit))
    if event.key() == Qt.Key.Key_F2:
        return isinstance(control, QListWidget)
    return isinstance(control, _TYPED_IN) and event.key() < Qt.Key.Key_Escape  # a character
