"""Opening and closing the model file on which a project is scored."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from aias_app.errors import InputError
from aias_app.formats.model_file import is_search_only, load_model
from aias_app.gui.core.document import Document
from aias_app.gui.modelling.work import ReferenceModel
from aias_app.model.frozen import FrozenModel
from aias_app.study.editing import edits
from aias_app.study.editing.automatic import untraced
from aias_app.study.state.study import ModelFile

_NOTICE = "model file"


class ModelFiles(QObject):
    adopted = Signal(object)  # a `ReferenceModel`, or None for the project's own

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._read: Path | None = None  # also if that failed, so that it is read only once
        document.was_reset.connect(self._forget)
        document.model_chosen.connect(self.open)
        document.changed.connect(self._follow)

    def open(self, path: Path) -> None:
        document, path = self._document, edits.absolute(path)

        def read(_: object) -> FrozenModel | None:
            return None if is_search_only(path) else load_model(path)

        def opened(model: FrozenModel | None) -> None:
            if model is None:
                document.set_tracing_model(path)
                document.notify(f"{path.name} traces images, but scores nothing.", key=_NOTICE)
                return
            self._read = path
            document.edit("Open a model", edits.set_model_file, ModelFile(path))
            self._adopt(ReferenceModel(path, model))
            if model.appearance and (untraced(document.study) or document.study.empty):
                go = {"Go to Annotate": partial(document.page_requested.emit, "Annotate")}
                document.notify(f"{path.name} can also trace your images.", go, key=_NOTICE)

        document.jobs.start(read, f"Opening {path.name}", on_done=opened)

    def close(self) -> None:
        self._document.edit("Close the model", edits.set_model_file, None)

    def _follow(self) -> None:
        """Read on this thread, or an export in the meantime would take the project's own model."""
        file = self._document.study.model_file
        path = file.path if file else None
        if path == self._read:
            return
        self._read = path
        try:
            reference = ReferenceModel(path, load_model(path)) if path else None
        except InputError as error:
            self._adopt(None)
            text = (
                f"This project is scored on a model file, but {error}. "
                "Until you open that model again, scores are of the project's own model."
            )
            self._document.notify(text, {"Forget it": self.close}, "error", _NOTICE)
        else:
            self._adopt(reference)

    def _adopt(self, reference: ReferenceModel | None) -> None:
        self._document.dismiss(_NOTICE)
        self.adopted.emit(reference)
        traces = reference.path if reference and reference.model.appearance else None
        self._document.set_tracing_model(traces)

    def _forget(self) -> None:
        self._read = None
