"""A line of figures about the model in view."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from aias_app.gui.controls.widgets import label, tooltip
from aias_app.gui.modelling.state import ModelState
from aias_app.model.placement import WIDEST_GAP, WIDEST_MEAN_GAP, Coverage
from aias_app.words import counted

_LEFT_OUT = "One is left out while it is excluded, unfinished, unusable or not yet accepted."


class Figures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts, self.coverage = label(role="muted"), label(role="muted")
        self.collapsed = label("Collapsed: do not use this model", "error")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for part in (self.counts, self.coverage, self.collapsed):
            row.addWidget(part)
        self.show_state(None)

    def show_state(self, state: ModelState | None, in_project: int = 0) -> None:
        parts, coverage = [], state.coverage if state else None
        if state:
            topology = state.model.topology
            coverage = coverage if topology.structures else None
            some = len(state.row_of) < in_project
            curves = f"{len(state.row_of):,} of " * some + counted(
                max(in_project, len(state.row_of)), topology.noun
            )
            self.counts.setToolTip(tooltip(_LEFT_OUT if some else ""))
            parts = [curves, counted(len(state.model.modes), "mode")]
            parts += [] if state.dl is None else [f"DL {state.dl:.1f}" + " ·" * bool(coverage)]
        self.counts.setText(" · ".join(parts))
        self.coverage.setVisible(bool(coverage and not coverage.collapsed))
        self.collapsed.setVisible(bool(coverage and coverage.collapsed))
        if coverage:
            self.coverage.setText(
                f"covers {coverage.span:.0%}, widest gap {coverage.widest_gap:.1f}×"
            )
            for part in (self.coverage, self.collapsed):
                part.setToolTip(tooltip(_explained(coverage)))


def _explained(coverage: Coverage) -> str:
    return (
        f"The marks span {coverage.span:.0%} of a curve's length, on average.\n"
        f"The widest stretch without a mark is {coverage.widest_gap:.1f} times the even spacing "
        f"on one curve (up to {WIDEST_GAP:g} is sound),\nand {coverage.widest_mean_gap:.1f} times "
        f"averaged over the curves (up to {WIDEST_MEAN_GAP:g})."
    )
