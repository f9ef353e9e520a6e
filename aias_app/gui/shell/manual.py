"""A reader of the pages under docs/, which needs neither a browser nor a network."""

from itertools import product
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeySequence,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from aias_app.about import DOCS
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action

# The pages in the order of the work. The rest follow by name.
GUIDES = (
    "clinicians",
    "researchers",
    "glossary",
    "projects",
    "protocols",
    "annotating",
    "search",
    "measurements",
    "readers",
    "models",
    "results",
    "comparing",
    "formats",
    "methods",
    "paper",
    "command-line",
    "api",
    "install",
    "benchmarks",
    "benchmarks-models",
    "benchmarks-tracing",
)
PICTURE_WIDTH = 700


def contents() -> dict[str, str]:
    """Each page's title, by its file's name."""
    titles = {path.name: _title(path) for path in sorted(DOCS.glob("*.md"))}
    return {name: titles[name] for name in (*(f"{guide}.md" for guide in GUIDES), *titles)}


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("AIAS manual")
        self._contents = contents()
        self.index = QListWidget()
        self.index.setWordWrap(True)
        self.index.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.index.setObjectName("contents")
        self.index.addItems(list(self._contents.values()))
        self.index.setFixedWidth(220)
        self.search = QLineEdit(placeholderText="Find in this page")
        self.search.setFixedWidth(220)
        self.reader = MarkdownView()
        grid = QGridLayout(self)
        grid.addWidget(self.search, 0, 0)
        grid.addWidget(self.index, 1, 0)
        grid.addWidget(self.reader, 0, 1, 2, 1)
        self.index.currentRowChanged.connect(self._show_row)
        self.reader.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find)
        theme.on_change(self._redraw)
        self.addAction(action(self, "Find", self.search.setFocus, QKeySequence.StandardKey.Find))
        self.addAction(action(self, "Close", self.close, ["Escape", "Ctrl+W"]))
        self.resize(1040, 680)

    def turn_to(self, page: str) -> None:
        self.index.setCurrentRow(list(self._contents).index(page))
        self.reader.setFocus()

    def _show_row(self, row: int) -> None:
        self.reader.display(DOCS / list(self._contents)[row])

    def _redraw(self) -> None:
        self._show_row(self.index.currentRow())

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if link.fileName() in self._contents:
            self.turn_to(link.fileName())
        self.reader.scroll_to(link.fragment())

    def _find(self) -> None:
        if not self.reader.find(self.search.text()):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(self.search.text())


class MarkdownView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(24)

    def display(self, page: Path) -> None:
        self.setMarkdown(page.read_text(encoding="utf-8"))
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        for block in self._blocks():
            _dress(block)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _rule(frame)
        edit.endEditBlock()

    def scroll_to(self, anchor: str) -> None:
        """To the heading of this name, as a code host would spell it."""
        for block in self._blocks():
            kept = "".join(c for c in block.text().lower() if c.isalnum() or c in " -")
            if block.blockFormat().headingLevel() and kept.replace(" ", "-") == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                return

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures come from the manual's own folder, at a width that fits."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture = QImage(str(DOCS / QUrl(name).path()))
        if picture.width() > PICTURE_WIDTH:
            ratio = self.devicePixelRatio()
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaledToWidth(round(PICTURE_WIDTH * ratio), smooth)
            picture.setDevicePixelRatio(ratio)
        return picture

    def _blocks(self) -> list[QTextBlock]:
        document = self.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]


def _title(page: Path) -> str:
    with page.open(encoding="utf-8") as lines:
        return lines.readline().lstrip("#").strip()


def _dress(block: QTextBlock) -> None:
    """Qt sets Markdown tight, and its code blocks neither wrap nor stand out."""
    cursor, form = QTextCursor(block), block.blockFormat()
    if level := form.headingLevel():
        form.setTopMargin(0 if level == 1 else 22)
        form.setBottomMargin(8)
    elif form.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        form.setBackground(QColor(theme.colours().window))
        form.setNonBreakableLines(False)
    elif not cursor.currentTable():
        form.setLineHeight(4, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(form)


def _rule(table: QTextTable) -> None:
    form = table.format()
    form.setCellPadding(5)
    form.setCellSpacing(0)
    form.setBorder(0)
    form.setTopMargin(6)
    form.setBottomMargin(10)
    table.setFormat(form)
    for row, column in product(range(table.rows()), range(table.columns())):
        cell = table.cellAt(row, column)
        look = cell.format().toTableCellFormat()
        look.setBottomBorder(1)
        look.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        look.setBottomBorderBrush(QColor(theme.colours().line))
        look.setRightPadding(16)
        cell.setFormat(look)
