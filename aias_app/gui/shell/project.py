"""New, Open, Save as and Close, and what the user is told when a save fails."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject
from PySide6.QtWidgets import QWidget

from aias_app.gui.controls.dialogs import ask, choose_file, choose_target
from aias_app.gui.core.document import Document
from aias_app.gui.shell import home
from aias_app.gui.shell.saver import Saver
from aias_app.study.project.file import SUFFIX, ProjectFile, located
from aias_app.study.readers import blind
from aias_app.study.samples import open_sample
from aias_app.study.state.study import Study

KINDS = f"AIAS project (*{SUFFIX})"
_OPENED = f"AIAS project or blind sample (*{SUFFIX} *{blind.SUFFIX})"


class Project(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self._told = ""
        self._asked = False  # by Ctrl+S, whether the work is saved
        self.saver = Saver(document)
        self.saver.changed.connect(self._tell)
        document.project_requested.connect(self.open)

    @property
    def path(self) -> Path | None:
        return self.saver.file.path if self.saver.file else None

    def new(self) -> None:
        self._turn_to("Untitled", Study())

    def choose_and_open(self) -> None:
        if path := choose_file(self._window, "Open a project", _OPENED):
            self.open(path)

    def open(self, path: Path) -> None:
        if blind.is_package(path):
            self._document.jobs.start(
                lambda job: blind.unpacked(path, job.progress),
                f"Unpacking {path.name}",
                on_done=self.open,
            )
        elif self._holds(path):
            self._document.say(f"{path.name} is open already.")
        else:
            self._read(path)

    def open_sample(self, name: str) -> None:
        self._document.jobs.start(
            lambda job: open_sample(name, home.folder() / "samples", job.progress),
            "Opening the sample",
            on_done=partial(self._turn_to, f"Sample {name}"),
        )

    def save(self) -> None:
        if self.path is None or self.saver.conflict:
            self.save_as()
        elif self.saver.trouble:
            self._forget_told()
            self.saver.save()
        else:
            self._asked = True
            self._tell()

    def save_as(self) -> None:
        name = self.saver.name + " (my version)" * self.saver.conflict + SUFFIX
        path = choose_target(self._window, "Save the project", name, KINDS)
        if path is None:
            self._forget_told()
            self._tell()
            return
        if lock := self._claim(path):
            self.saver.save_as(path, lock)
        else:
            self._document.complain(f"Not saved: {path} is open in another window.")

    def may_leave(self) -> bool:
        """See that the work is in a file, or that the user wants it gone."""
        if any(job.exports and not job.stopping for job in self._document.jobs.running):
            detail = "If you leave now, its file is not written."
            if not ask(self._window, "An export is still running.", detail, ["Leave anyway"]):
                return False
        self.saver.flush()
        if self.saver.trouble:
            self.saver.save()
            self.saver.flush()
        if not self.saver.unsaved:
            return True
        detail = self.saver.trouble or "This work has no project file yet."
        answer = ask(self._window, f"Save {self.saver.name}?", detail, ["Save as…", "Discard"])
        if answer == "Discard":
            self.saver.flush()
            self.saver.discard_draft()
        elif answer:
            self.save_as()
            self.saver.flush()
        return answer == "Discard" or not self.saver.unsaved

    def offer_drafts(self) -> None:
        """Offer back the work of windows that did not close properly."""
        for draft in home.abandoned_drafts():
            self._document.notify(
                f"AIAS stopped with unsaved work in “{draft.stem}”, last edited {_day(draft)}.",
                {"Recover": partial(self.open, draft), "Discard": partial(self._discard, draft)},
                "warning",
                key=str(draft),
            )

    def _discard(self, draft: Path) -> None:
        question = f"Discard the unsaved work on {draft.stem}?"
        if not ask(self._window, question, "This cannot be undone.", ["Discard"]):
            self.offer_drafts()
        elif home.claim(draft):
            home.discard(draft)

    def _holds(self, path: Path) -> bool:
        return self.path is not None and self.path.resolve() == path.resolve()

    def _claim(self, path: Path) -> QLockFile | None:
        return self.saver.lock if self._holds(path) else home.claim(located(path))

    def _read(self, path: Path) -> None:
        # Claimed first, so that no other window saves between the reading and the claim.
        lock = self._claim(path)
        self._document.jobs.start(
            lambda job: ProjectFile.open(path, job.progress),
            f"Opening {path.name}",
            on_done=partial(self._opened, lock),
        )

    def _opened(self, lock: QLockFile | None, file: ProjectFile) -> None:
        name, is_draft = file.path.stem, home.is_draft(file.path)
        if lock is None:
            if self._turn_to(f"{name} (copy)", file.study):
                text = f"{file.path.name} is open in another window, so this is a copy of it."
                self._document.notify(text, {"Save as…": self.save_as}, "warning", "copy")
        elif self._turn_to(name, file.study, file, lock) and not is_draft:
            home.set_recent([file.path, *home.recent()])
            if blind.is_blind(file.study):
                text = (
                    "This is a blind reading: trace each film. Then this one file goes back to the "
                    f"study, by File > Import > Blind reading: {file.path}"
                )
                self._document.notify(text, key="blind")

    def _turn_to(
        self,
        name: str,
        study: Study,
        file: ProjectFile | None = None,
        lock: QLockFile | None = None,
    ) -> bool:
        if not self.may_leave():
            return False
        self.saver.begin(name, file, lock)
        self._document.reset(study)
        self.offer_drafts()
        return True

    def _forget_told(self) -> None:
        self._told = ""
        self._document.dismiss("unsaved")

    def _tell(self) -> None:
        saver, text = self.saver, ""
        if saver.busy:
            return
        if saver.draft_trouble:
            cause = saver.trouble or saver.draft_trouble
            text = f"Not saved: {cause} Keep this window open until your work is saved elsewhere."
        elif saver.trouble:
            text = f"Not saved: {saver.trouble} Your work is safe in a recovery copy."
        elif self._asked:
            self._document.say("Saved. Every edit is saved as you make it.")
        self._asked = False
        if text != self._told:
            self._told = text
            self._document.dismiss("unsaved")
            if text:
                buttons = {"Save as…": self.save_as}
                if saver.conflict and self.path:
                    buttons["Open their version"] = partial(self._read, self.path)
                self._document.notify(text, buttons, "error", "unsaved")


def _day(path: Path) -> str:
    moment = datetime.fromtimestamp(path.stat().st_mtime)
    return f"on {moment.day} {moment:%B at %H:%M}"
