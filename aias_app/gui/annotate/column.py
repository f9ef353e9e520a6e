"""The column beside the canvas: panels under headings that fold them away."""

from PySide6.QtCore import QEvent, QObject, QSettings, QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from aias_app.gui.controls import theme

WIDTH = 258
_GUTTER = 12  # on the right, for the scroll bar


class PanelColumn(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.sections: dict[str, FoldingPanel] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFixedWidth(WIDTH)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(sheet := QWidget())
        # No panel's long word may push the others out of sight.
        sheet.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._layout = QVBoxLayout(sheet)
        self._layout.setSpacing(5)
        self._layout.addStretch(1)
        self.verticalScrollBar().rangeChanged.connect(self._keep_width)
        self._keep_width()

    def add(self, title: str, panel: QWidget) -> None:
        self.sections[title] = FoldingPanel(title, panel)
        self._layout.insertWidget(self._layout.count() - 1, self.sections[title])

    def _keep_width(self) -> None:
        scrolls = self.verticalScrollBar().maximum() > 0
        self._layout.setContentsMargins(10, 0, 0 if scrolls else _GUTTER, 6)


class FoldingPanel(QWidget):
    """It hides when its panel does, and stays folded from one day to the next."""

    def __init__(self, title: str, panel: QWidget) -> None:
        super().__init__()
        self._setting = f"folded/{title}"
        self.heading, self._body = QToolButton(), QWidget()
        self.heading.setText(title)
        self.heading.setObjectName("fold")
        self.heading.setIconSize(QSize(14, 14))
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.heading.clicked.connect(self._toggle)
        hidden = panel.isHidden() and panel.testAttribute(
            Qt.WidgetAttribute.WA_WState_ExplicitShowHide
        )
        for owner, inner in ((self._body, [panel]), (self, [self.heading, self._body])):
            layout = QVBoxLayout(owner)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(2)
            for each in inner:
                layout.addWidget(each)
        if hidden:
            self.hide()
        panel.installEventFilter(self)
        self._fold(bool(QSettings().value(self._setting, False, bool)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.setVisible(event.type() == QEvent.Type.ShowToParent)
        return False

    def _toggle(self) -> None:
        self._fold(not self._body.isHidden())
        QSettings().setValue(self._setting, self._body.isHidden())

    def _fold(self, folded: bool) -> None:
        self._body.setHidden(folded)
        self.heading.setIcon(theme.icon("chevron-right" if folded else "chevron-down", "muted"))
