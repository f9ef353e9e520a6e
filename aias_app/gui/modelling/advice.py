"""A result's findings as notices, each with its remedy, and as flags in the list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from PySide6.QtCore import QObject

from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.modelling.builder import Builder
from aias_app.model.completion import FEWEST_MARKS
from aias_app.model.findings import Finding, Kind
from aias_app.study.editing import edits
from aias_app.study.state.study import Study
from aias_app.words import counted, listed

_FLAGS: dict[Kind, str] = {
    "other side": "Looks like the other side",
    "misfit": "Left out of the model: very unlike the rest",
    "in doubt": "Its start or direction is in doubt",
    "unscored": "Too few parts to be scored",
    "incomplete": "Left out of the model: it lacks a part",
    "poor fit": "Fitted poorly by the model",
    "landmarks": "A landmark lies off the curve",
}
GRAVE: tuple[Kind, ...] = ("other side", "misfit", "landmarks", "no landmarks")
_HARMLESS: tuple[Kind, ...] = ("reversed",)  # told only to those who ask


class Advice(QObject):
    """A finding is told once, and not again after each rebuild. `recall` tells them all anew."""

    def __init__(self, document: Document, builder: Builder) -> None:
        super().__init__(builder)
        self._document, self._builder = document, builder
        self._told: dict[Kind, Finding] = {}
        self._awake = False
        self.recall = action(self, "Show findings", self._recall, tip="Show what was noticed")
        builder.finished.connect(self._update)
        self._update()

    @property
    def findings(self) -> Sequence[Finding]:
        outcome = self._builder.outcome
        return outcome.state.scored.findings if outcome and outcome.state.scored else ()

    def set_awake(self, awake: bool) -> None:
        """The notices leave with the page. Those that make the model wrong come back with it."""
        self._awake = awake
        if awake:
            self._tell()
        else:
            for kind in self._told:
                self._document.dismiss(_key(kind))
            self._told = {kind: told for kind, told in self._told.items() if kind not in GRAVE}

    def _update(self) -> None:
        findings = self.findings
        flagged = [each for each in reversed(findings) if each.kind in _FLAGS]
        self._document.set_flags("model", {n: _FLAGS[f.kind] for f in flagged for n in f.curves})
        for kind in self._told.keys() - {finding.kind for finding in findings}:
            del self._told[kind]
            self._document.dismiss(_key(kind))
        self.recall.setVisible(bool(findings))
        self.recall.setIconText(counted(len(findings), "finding"))
        if any(finding.kind in GRAVE for finding in findings):
            self.recall.setIcon(theme.icon("alert-outline", "warning"))
        else:
            self.recall.setIcon(theme.icon("information-outline"))
        self._tell()

    def _recall(self) -> None:
        self._told = {}
        self._tell(asked=True)

    def _tell(self, asked: bool = False) -> None:
        # The gravest last, as the newest notices are the ones in view.
        for finding in reversed(self.findings) if self._awake else ():
            kind = finding.kind
            if self._told.get(kind) != finding and (asked or kind not in _HARMLESS):
                self._told[kind] = finding
                buttons = self._remedies(finding)
                buttons["Select"] = partial(self._select, finding)
                grave = kind in GRAVE
                self._document.notify(
                    str(finding), buttons, "warning" if grave else "info", _key(kind)
                )

    def _remedies(self, finding: Finding) -> dict[str, Callable[[], object]]:
        if finding.kind == "other side":
            if self._builder.reference:
                return {"Mirror them": self._builder.mirror_to_reference}
            if self._document.study.side:
                return {"Set their side": partial(self._set_side, finding, False)}
            return {
                "They are left": partial(self._set_side, finding, False),
                "They are right": partial(self._set_side, finding, True),
            }
        if finding.kind == "ends":
            return {"Use free ends": partial(self._set, "Free ends", free_ends=True)}
        if finding.kind == "in doubt" and not self._builder.reference:
            return {"Keep as traced": partial(self._set, "Keep as traced", as_traced=True)}
        if finding.kind in ("incomplete", "rare part"):
            return self._other_parts(finding)
        if finding.kind == "misfit":
            return {"Keep them in": partial(self._set, "Keep misfits", keep_misfits=True)}
        return {}

    def _other_parts(self, finding: Finding) -> dict[str, Callable[[], object]]:
        """Leave out the parts that some lack, or take in those that were left out."""
        outcome, named = self._builder.outcome, listed(finding.parts, 2)
        if not (outcome and outcome.result):
            return {}
        modelled = outcome.result.topology
        if finding.kind == "rare part":
            text, parts = f"Model {named} too", (*modelled.names, *finding.parts)
        else:
            rest = modelled.only(set(modelled.names) - set(finding.parts))
            text, parts = f"Model without {named}", rest.names * (rest.count >= FEWEST_MARKS)
        return {text: partial(self._set, "Choose the parts", parts=parts)} if parts else {}

    def _select(self, finding: Finding) -> None:
        self._document.select(finding.curves)
        if self._remedies(finding):  # which the user may want next
            self._told.pop(finding.kind, None)
            self._tell()

    def _set(self, label: str, **values: Any) -> None:
        settings = replace(self._document.study.settings, **values)
        self._document.edit(label, edits.set_settings, settings)
        self._builder.run(live=not self._builder.automatic)

    def _set_side(self, finding: Finding, rest_are_left: bool) -> None:
        outcome, now = self._builder.outcome, self._document.study
        assert outcome
        # One whose side was set by hand since the search must not be turned back.
        then = outcome.study.specimens
        meant = [
            n
            for n in finding.curves
            if n in now.specimens and now.specimens[n].side == then[n].side
        ]

        def edit(study: Study) -> Study:
            if rest_are_left:
                rest = [o.id for o in study.specimens.values() if study.admits(o) and not o.side]
                study = edits.update_specimens(study, rest, side="left")
            return edits.mark_mirrored(study, meant)

        self._document.edit("Set sides", edit)
        self._builder.run(live=not self._builder.automatic)


def lack_of_curves(study: Study) -> str:
    """Why there can be no model of this study, if it has too few curves."""
    count = len(list(islice(filter(study.admits, study.specimens.values()), FEWEST_CURVES)))
    if count == FEWEST_CURVES:
        return ""
    return (
        f"A model needs {FEWEST_CURVES} finished {study.protocol.noun}s or more, and there "
        f"{'is' if count == 1 else 'are'} {count or 'none'}.\n"
        "Trace some in Annotate, or drop curve files here."
    )


def _key(kind: Kind) -> str:
    return f"finding: {kind}"
