import random

import pytest
from PySide6.QtCore import Qt

from aias_app.study.editing.history import History

KEYS = [*"ETTDDMVOSZFHNPC", "Return", "Esc", "Backspace", "Del", "Space", "Ctrl+Z", "Ctrl+Y"]


@pytest.mark.parametrize("seed", range(2))
def test_any_series_of_gestures_can_be_undone(bench, seed):
    for film in "ba":  # each is seen, as what a file says of itself is noted then and not undone
        bench.add_films(film)
    bench.add_arc(landmarks={"tip": tuple(bench.rim(45))})
    bench.document.history = History()
    first, dice = bench.document.study, random.Random(seed)
    changes = []
    bench.document.changed.connect(changes.append)

    def place():
        outline = bench.outline
        if outline is None or dice.random() < 0.3:
            return bench.rim(dice.uniform(0, 360), dice.uniform(90, 140))
        return dice.choice(dice.choice([outline.points, outline.points[[0, -1]], outline.handles]))

    gestures = [
        lambda: bench.press(dice.choice(KEYS)),
        lambda: bench.click(place(), place(), shift=dice.random() < 0.3),
        lambda: bench.double_click(place()),
        lambda: bench.drag(place(), place(), shift=dice.random() < 0.3),
        lambda: bench.drag(place(), place(), button=Qt.MouseButton.MiddleButton),
    ]
    for gesture in dice.choices(gestures, [8, 4, 1, 3, 1], k=120):
        gesture()
        for dialog in bench.dialogs:
            dialog.accept()
        bench.settle()
    bench.press("E")
    assert len(changes) > 10
    while bench.document.history.undo_label:
        bench.document.undo()
    assert bench.document.study == first
