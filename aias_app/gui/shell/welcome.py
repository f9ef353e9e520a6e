"""What an empty window shows: ways to begin, the samples and the recent projects."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from aias_app.about import ICON
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import button, label, literal, tooltip
from aias_app.gui.shell import home
from aias_app.study.samples import SAMPLES

WIDTH = 760
MAX_RECENT = 4
_ICONS = {
    "femurs": "bone",
    "hips": "radiology-box-outline",
    "hands": "hand-back-right-outline",
    "letter_g": "draw",
}


class Welcome(QWidget):
    folder_wanted = Signal()
    files_wanted = Signal()
    project_wanted = Signal()
    model_wanted = Signal()
    sample_chosen = Signal(str)
    recent_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.samples = {
            name: _card(
                sample.title,
                sample.description,
                _ICONS.get(name, "shape-outline"),
                partial(self.sample_chosen.emit, name),
            )
            for name, sample in SAMPLES.items()
        }
        self.recent = [button("", partial(self._choose, i), role="link") for i in range(MAX_RECENT)]
        self._paths: list[Path] = []
        self._recent_heading = label("Recent projects", "heading")
        cards, links = QGridLayout(), QGridLayout()
        for grid, parts in ((cards, self.samples.values()), (links, self.recent)):
            for place, part in enumerate(parts):
                grid.addWidget(part, *divmod(place, 2))
                grid.setColumnStretch(place % 2, 1)
        links.setVerticalSpacing(0)
        sheet = QWidget()
        sheet.setFixedWidth(WIDTH)
        column = QVBoxLayout(sheet)
        column.setSpacing(8)
        column.addLayout(_title())
        column.addSpacing(10)
        column.addWidget(self._drop_zone())
        column.addSpacing(10)
        column.addWidget(label("Or try a sample", "heading"))
        column.addLayout(cards)
        column.addSpacing(10)
        column.addWidget(self._recent_heading)
        column.addLayout(links)
        QVBoxLayout(self).addWidget(sheet, alignment=Qt.AlignmentFlag.AlignCenter)

    def showEvent(self, event: QShowEvent) -> None:
        self._paths = home.recent()[:MAX_RECENT]
        self._recent_heading.setVisible(bool(self._paths))
        for link in self.recent[len(self._paths) :]:
            link.hide()
        for link, path in zip(self.recent, self._paths, strict=False):
            text = f"{path.stem}  ·  {path.parent.name}"
            text = link.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, WIDTH // 2 - 40)
            link.setText(literal(text))
            link.setToolTip(tooltip(str(path)))
            link.show()

    def _choose(self, place: int) -> None:
        self.recent_chosen.emit(self._paths[place])

    def _drop_zone(self) -> QFrame:
        zone, row = QFrame(), QHBoxLayout()
        zone.setObjectName("dropzone")
        row.addStretch()
        row.addWidget(button("Add a folder…", self.folder_wanted.emit, "folder-outline", "primary"))
        row.addWidget(button("Add files…", self.files_wanted.emit, "file-outline"))
        row.addWidget(button("Open a project…", self.project_wanted.emit, "folder-open-outline"))
        row.addWidget(button("Open a model…", self.model_wanted.emit, "shape-outline"))
        row.addStretch()
        column = QVBoxLayout(zone)
        column.setContentsMargins(20, 24, 20, 24)
        for line in (
            label("Drop X-rays, outlines or a project here", "heading"),
            label("DICOM, PNG, TIFF, JPEG  ·  CSV, TPS, ImageJ, COCO, Slicer and more", "muted"),
        ):
            column.addWidget(line, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(8)
        column.addLayout(row)
        return zone


def _title() -> QHBoxLayout:
    logo, words, row = label(), QVBoxLayout(), QHBoxLayout()
    logo.setPixmap(QIcon(str(ICON)).pixmap(QSize(60, 60)))
    words.setSpacing(0)
    words.addWidget(label("AIAS", "title"))
    words.addWidget(label("Trace outlines, model their shape, and find it in new images", "muted"))
    row.setSpacing(14)
    row.addWidget(logo)
    row.addLayout(words, 1)
    return row


def _card(title: str, description: str, icon: str, slot: Callable[[], object]) -> QPushButton:
    card = button("", slot, role="card")
    card.setAccessibleName(title)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    picture = QToolButton()  # a label's picture would not follow the theme
    picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    picture.setIconSize(QSize(30, 30))
    picture.setIcon(theme.icon(icon, "accent"))
    grid = QGridLayout(card)
    grid.setContentsMargins(8, 9, 8, 9)
    grid.setHorizontalSpacing(8)
    grid.setVerticalSpacing(1)
    grid.addWidget(picture, 0, 0, 2, 1)
    grid.addWidget(label(title, "heading"), 0, 1)
    grid.addWidget(label(description, "muted"), 1, 1)
    grid.setColumnStretch(1, 1)
    card.setFixedHeight(grid.sizeHint().height())
    return card
