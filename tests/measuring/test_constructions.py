from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aias_app.curves.configuration import Configuration
from aias_app.curves.construction import Construction
from aias_app.curves.curve import Curve
from aias_app.curves.protocols import BUILT_IN
from aias_app.curves.synthetic.kinds import KINDS as SHAPES
from aias_app.measuring.kinds import columns, fault, traced_parts, what_each_gives
from aias_app.measuring.measure import built_in, measure
from aias_app.measuring.step import KINDS

TURNS = np.linspace(0, 2 * np.pi, 360, endpoint=False)
CURVES = {
    "box": Curve("", [(0, 0), (4, 0), (4, 10), (0, 10)], True, {"corner": (4, 10)}),
    "disc": Curve("", np.c_[10 + 3 * np.cos(TURNS), 5 + 3 * np.sin(TURNS)], True),
    "rod": Curve("", [(0, 20), (3, 24), (6, 28)]),
}
SPECIMEN = Configuration("", CURVES, {"o": (0, 0), "x": (3, 0), "y": (0, 4)})


def steps_of(text):
    """Steps such as `name = kind(input, input)`, with semicolons between them."""
    for step in text.split("; "):
        name, call = step.split(" = ")
        kind, inputs = call.rstrip(")").split("(")
        number = KINDS[kind].number if kind in KINDS else None
        yield Construction(name, kind, tuple(filter(None, inputs.split(", "))), number or 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("v = distance(x, y)", 5),
        ("v = distance(x, box: corner)", np.hypot(1, 10)),
        ("v = distance(o, disc)", np.hypot(10, 5) - 3),
        ("l = line(x, y); v = distance(o, l)", 2.4),
        ("l = line(x, y); p = nearest point(l, o); v = distance(p, x)", 1.8),
        ("v = angle at(x, o, y)", 90),
        ("a = line(o, x); b = line(x, y); v = angle between(a, b)", 126.87),
        ("a = line(o, x); b = line(x, y); c = line(y, o); v = signed angle(a, b, c)", -126.87),
        ("v = area(box)", 40),
        ("v = length(box)", 28),
        ("v = height(rod)", 8),
        ("c = fitted circle(disc); v = area(c)", 9 * np.pi),
        ("c = circle(o, x, y); v = diameter(c)", 5),
        ("c = centre(box); m = midpoint(x, y); v = distance(c, m)", np.hypot(0.5, 3)),
        ("e = lowest part(box); c = centre(e); v = distance(c, o)", np.hypot(2, 9.5)),
        ("e = highest part(box); v = area(e)", 4),
        ("h = image horizontal(y); p = crossing(h, disc); v = distance(y, p)", 10 - 8**0.5),
        ("a = long axis(rod); u = image vertical(o); v = angle between(a, u)", 143.13),
        ("g = narrowest gap(box, disc); v = length(g)", 3),
        ("s = stretch(box, y, x); v = length(s)", 7),
        ("a = leftmost point(disc); b = lowest point(disc); v = distance(a, b)", 18**0.5),
        ("a = rightmost point(disc); b = highest point(rod); v = distance(a, b)", 394**0.5),
        ("t = both(box, disc); a = width(disc); b = width(t); v = percentage(a, b)", 600 / 13),
        ("a = width(box); b = height(box); s = sum(a, b); v = difference(s, a)", 10),
    ],
)
def test_known_answers(text, expected):
    assert measure(SPECIMEN, steps_of(text)).values["v"] == pytest.approx(expected, rel=0.015)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("v = area(heart)", "No heart is traced"),
        ("v = area(x)", "needs a curve or circle in place of x"),
        ("v = volume(box)", "does not know: volume"),
        ("v = distance(x)", "has 1 inputs, and needs 2"),
        ("v = angle at(x, o, o)", "coincide"),
        ("a = area(box); b = length(box); v = ratio(a, b)", "units differ"),
        ("a = distance(o, o); v = ratio(a, a)", "zero"),
        ("c = fitted circle(rod); v = diameter(c)", "straight"),
    ],
)
def test_what_cannot_be_made_is_empty_with_its_reason(text, reason):
    found = measure(SPECIMEN, steps_of(text))
    assert "v" not in found.values
    assert reason in found.notes["v"]


def test_a_ruler_has_a_value_where_it_is_drawn_and_no_note_elsewhere():
    steps = tuple(steps_of("gap = ruler(); tilt = protractor()"))
    oblong = Configuration("", spacing=(3, 4), unit="mm")
    found = measure(oblong, steps, corrections={"gap start": (1, 1), "gap end": (2, 2)})
    assert (found.values, found.notes, found.corrected) == ({"gap": 5}, {}, set())
    assert [column.unit("mm") for column in columns(steps)] == ["mm", "°"]


@pytest.mark.parametrize("protocol", BUILT_IN, ids=lambda protocol: protocol.name)
def test_the_built_in_steps_fit_together(protocol):
    sorts = traced_parts(protocol) | what_each_gives(protocol.measurements)
    for step in protocol.measurements:
        assert fault(step, [sorts[name] for name in step.inputs]) is None


def test_only_femurs_get_the_measurements_of_a_femur():
    for name, make in SHAPES.items():
        assert bool(built_in(map(Configuration.of, make(3, 0)))) == (name == "femurs")


@given(st.data())
def test_any_chain_of_steps_gives_finite_numbers_or_reasons(data):
    sorts, steps = dict.fromkeys(CURVES, "curve") | dict.fromkeys(SPECIMEN.points, "point"), []
    for number in range(12):
        possible = [n for n, k in KINDS.items() if all(set(t) & {*sorts.values()} for t in k.takes)]
        name = data.draw(st.sampled_from(possible))
        offers = [[part for part in sorts if sorts[part] in slot] for slot in KINDS[name].takes]
        inputs = tuple(data.draw(st.sampled_from(each)) for each in offers)
        steps.append(Construction(f"s{number}", name, inputs, data.draw(st.integers(-1, 100))))
        sorts |= what_each_gives(steps)
    assert np.isfinite(list(measure(SPECIMEN, steps).values.values())).all()


def test_the_manual_lists_every_kind():
    page = (Path(__file__).parents[2] / "docs/measurements.md").read_text("utf-8")
    assert [name for name in KINDS if f"| `{name}` |" not in page] == []
