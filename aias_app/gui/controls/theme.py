"""Colours, icons and the look of plots, in light and dark."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from aias_app.about import RESOURCES

MODES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str  # behind bars and panels
    surface: str  # behind lists, fields and plots
    hover: str
    line: str  # borders and grids
    text: str
    muted: str
    faded: str  # what is disabled
    accent: str
    on_accent: str
    selected: str
    good: str
    warning: str
    error: str
    series: tuple[str, ...]


# The series are Okabe and Ito's, which readers with any kind of colour blindness can tell apart.
LIGHT = Colours(
    dark=False,
    window="#f3f4f6",
    surface="#ffffff",
    hover="#e6e9ed",
    line="#d3d8de",
    text="#1d232b",
    muted="#626c79",
    faded="#9fa6af",
    accent="#0b6bb0",
    on_accent="#ffffff",
    selected="#d7e8f7",
    good="#00795a",
    warning="#a86400",
    error="#bd3a1d",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#b3a500"),
)
DARK = Colours(
    dark=True,
    window="#23272e",
    surface="#191c21",
    hover="#323842",
    line="#3b424d",
    text="#e4e7eb",
    muted="#9aa4b1",
    faded="#68717d",
    accent="#5aaef0",
    on_accent="#0d1620",
    selected="#24405c",
    good="#3cc79d",
    warning="#f0b040",
    error="#f58466",
    series=("#3d9be0", "#f0782a", "#1fbd8f", "#dd8fba", "#e69f00", "#9ad4f5", "#cccccc", "#f0e442"),
)


class _Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.applied = False
        # Icons hold these very objects and read them as they paint, so they follow the theme.
        self.inks = {role: QColor() for role, ink in asdict(LIGHT).items() if isinstance(ink, str)}
        QApplication.styleHints().colorSchemeChanged.connect(apply)


@cache
def _theme() -> _Theme:
    return _Theme()


def colours() -> Colours:
    return _theme().colours


def series(index: int) -> str:
    """The colour of the index-th method, run or group."""
    return colours().series[index % len(colours().series)]


def on_change(method: Callable[[], object]) -> None:
    """Call a QObject's method after each change. Plots' backgrounds and axes need no such care."""
    _theme().changed.connect(method)


@cache
def icon(name: str, role: str = "text") -> QIcon:
    """A Material Design icon, such as "play" or "ruler", in one of the `Colours`."""
    inks = _theme().inks
    return _icon_font().icon(f"mdi6.{name}", color=inks[role], color_disabled=inks["faded"])


@cache
def _icon_font() -> Any:
    """Left to itself, qtawesome loads twelve fonts, and on Windows installs them for the user."""
    import qtawesome

    folder = Path(qtawesome.__file__).with_name("fonts")
    font, names = (next(folder.glob(f"materialdesignicons6*.{kind}")) for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font.name, names.name, str(folder)))


def mode() -> str:
    return str(QSettings().value("theme", MODES[0]))


def set_mode(name: str) -> None:
    QSettings().setValue("theme", name)
    apply()


def apply() -> None:
    """Dress the application as the chosen mode, or else the system, asks."""
    app, theme = QApplication.instance(), _theme()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if {"Light": False, "Dark": True}.get(mode(), system_is_dark) else LIGHT
    if theme.applied and chosen is theme.colours:
        return
    if not theme.applied:
        app.setStyle("Fusion")
    old, theme.colours, theme.applied = theme.colours, chosen, True
    for role, ink in theme.inks.items():
        ink.setRgb(QColor(getattr(chosen, role)).rgb())
    app.setPalette(_palette(chosen))
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), resources=RESOURCES.as_posix()))
    pg.setConfigOptions(
        background=chosen.surface, foreground=chosen.muted, imageAxisOrder="row-major"
    )
    for widget in app.allWidgets():
        if isinstance(widget, pg.GraphicsView):
            _restyle(widget, old, chosen)
    theme.changed.emit()


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.window), QColor(c.window))
    for colour, roles in (
        (c.surface, [role.Base, role.ToolTipBase]),
        (c.window, [role.AlternateBase]),
        (c.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (c.muted, [role.PlaceholderText]),
        (c.line, [role.Mid]),
        (c.accent, [role.Highlight, role.Accent, role.Link, role.LinkVisited]),
        (c.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.faded))
    return palette


def _restyle(view: pg.GraphicsView, old: Colours, new: Colours) -> None:
    if view.backgroundBrush().color() == QColor(old.surface):
        view.setBackground(new.surface)
    for item in view.items():
        if isinstance(item, pg.AxisItem):
            item.setPen(new.muted)
            item.setTextPen(new.muted)
        elif isinstance(item, pg.LabelItem):
            item.setText(item.text, color=new.muted)
