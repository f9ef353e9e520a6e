"""Sweeps of all that the window shows in words."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QLabel, QTextEdit, QWidget

from aias_app.curves.protocol import Protocol, Structure
from aias_app.curves.synthetic.femur import femurs
from aias_app.gui.shell import home
from aias_app.study.editing import edits
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

from making import altered, outline_of

NAME = "<b>a&b<i> [x]"


def shown_words(window):
    """Each text as Qt would draw it."""

    def drawn(text, rich=None):
        rich = re.match(r"[^\n]*<\w+[^>]*>", text) if rich is None else rich
        return QTextDocumentFragment.fromHtml(text).toPlainText() if rich else text

    formats = {Qt.TextFormat.PlainText: False, Qt.TextFormat.RichText: True}
    for each in window.findChildren(QLabel):
        yield drawn(each.text(), formats.get(each.textFormat()))
    for each in window.findChildren(QTextEdit):
        yield each.toPlainText()
    for each in (*window.findChildren(QAction), *window.findChildren(QAbstractButton)):
        yield re.sub("&(.)", r"\1", each.text())
    for each in (*window.findChildren(QAction), *window.findChildren(QWidget)):
        yield drawn(each.toolTip())
    for model in (window.listing.model, *window.findChildren(QAbstractItemModel)):
        for row in range(model.rowCount()):
            yield drawn(model.data(model.index(row, 0), Qt.ItemDataRole.ToolTipRole) or "")


@pytest.fixture
def tour(qtbot, window):
    """What each step and tab shows of a project in which all is named awkwardly."""

    def look():
        for _ in range(2):
            qtbot.wait(40)
            window.document.jobs.wait()
        return set(shown_words(window))

    outlines = [
        altered(
            Specimen.of(curve),
            id=f"{NAME}{k}",
            landmarks={NAME: curve.points[40]},
            group=f"{NAME}{k % 2}",
            note=NAME,
        )
        for k, curve in enumerate(femurs(8, 1))
    ]
    outlines[0] = altered(
        outlines[0], handles=outline_of(outlines[0]).handles * [-1, 1], landmarks={}
    )
    outlines[1] = replace(outlines[1], absence="excluded", reason=NAME)
    document = window.document
    document.reset(
        edits.add_specimens(
            Study(protocol=Protocol(NAME, (Structure(NAME, landmarks=(NAME,)),))), outlines
        )
    )
    home.set_recent([home.folder() / f"{NAME}.aias"])
    window.menus["File"].aboutToShow.emit()
    words = look()
    page = window.pages.turn_to("Annotate")
    qtbot.keyClick(page.canvas, "m")
    words |= look()
    document.select(outlines[1].id)
    page = window.pages.turn_to("Compare")
    page.lab.enqueue([replace(page.choices.plans()[0], name=NAME)])
    for tab in range(page.tabs.count()):
        page.tabs.setCurrentIndex(tab)
        words |= look()
    return words


def test_users_text_stays_text(tour):
    mentions = {text.replace("\xa0", " ") for text in tour if re.search("a&?b(?![a-z])", text)}
    mentions = {text for text in mentions if re.search(r"a&b|(?<![A-Za-z])ab", text)}
    assert len(mentions) > 15
    assert [text for text in mentions if NAME not in text] == []
    assert any(text.startswith(f"Click on “{NAME}”") for text in mentions)


def test_commands_are_in_sentence_case(window):
    for name in ("Annotate", "Model", "Results", "Compare"):
        window.pages.turn_to(name)
    pages = set(window.menus["Help"].actions())
    commands = {*window.findChildren(QAction), *window.findChildren(QAbstractButton)} - pages
    texts = {each.text().replace("&", "") for each in commands}
    assert {text for text in texts if re.search(" [A-Z][a-z]", text)} == set()
