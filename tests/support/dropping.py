"""Files dropped on a window, as a file manager does it."""

import warnings

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication


def drop_on(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    # Older Qt takes only a whole point, which newer Qt deprecates.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        QApplication.sendEvent(window, QDragEnterEvent(QPoint(600, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPoint(600, 300).toPointF(), *how))
