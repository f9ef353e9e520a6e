"""The protocol's entries in the Study menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import BUILT_IN, PROXIMAL_FEMUR
from aias_app.errors import InputError
from aias_app.formats.protocol_file import read_protocol
from aias_app.gui.controls.dialogs import choose_file
from aias_app.gui.controls.widgets import action, menu_of
from aias_app.gui.core.document import Document
from aias_app.gui.protocols.dialog import KINDS, ProtocolDialog, save_protocol
from aias_app.study.editing.protocols import choose_protocol
from aias_app.words import listed

_BOTH_FEMURS = replace(PROXIMAL_FEMUR, paired=True)
CHOICES = {PROXIMAL_FEMUR.name: PROXIMAL_FEMUR, "Both proximal femurs": _BOTH_FEMURS} | {
    each.name: each for each in BUILT_IN
}


def install(
    document: Document, add_to_menu: Callable[[str, list[QAction]], object], window: QWidget
) -> None:
    def choose_a_file() -> None:
        if path := choose_file(window, "Use a protocol", KINDS):
            open_protocol(document, path)

    make = partial(action, window)
    choices = [make(name, partial(choose, document, each)) for name, each in CHOICES.items()]
    entries = [
        menu_of(
            window, [*choices, None, make("From a &file…", choose_a_file)], "&Use a protocol"
        ).menuAction(),
        make("Edit the &protocol…", lambda: ProtocolDialog(document, window).open()),
    ]
    add_to_menu("Study", entries)
    export = make("Protocol…", lambda: save_protocol(document, document.study.protocol, window))
    add_to_menu("Export", [export])


def open_protocol(document: Document, path: Path) -> None:
    try:
        choose(document, read_protocol(path))
    except InputError as error:
        document.complain(str(error))


def choose(document: Document, protocol: Protocol) -> None:
    if document.edit("Use protocol", choose_protocol, protocol):
        if document.film and not document.specimen:
            document.select(
                [each.id for each in document.study.specimens_on(document.film)][-1:],
                films=[document.film],
            )
        extra = [name for name in document.study.protocol.parts if name not in protocol.parts]
        kept = f" What was traced besides is kept: {listed(extra)}." if extra else ""
        document.say(f"The protocol is now {protocol.name or 'that of the file'}.{kept}")
