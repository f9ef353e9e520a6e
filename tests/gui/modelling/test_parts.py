import csv
from dataclasses import replace

from hips import right_hips, without
from PySide6.QtCore import QPoint

from aias_app.correspondence.settings import Settings
from aias_app.curves.protocol import FreePoint, Protocol
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.study.editing import edits
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

HIPS = right_hips(8)
ON_THE_BOX = QPoint(8, 8)


def open_specimens(desk, specimens, protocol=WHOLE_HIP):
    study = Study(protocol=protocol, settings=Settings(marks=32))
    desk.document.reset(edits.add_specimens(study, [Specimen.of(each) for each in specimens]))
    desk.settle()


def test_one_curve_offers_no_parts(desk):
    desk.open(desk.outlines(4))
    assert not desk.page.choices.parts.isVisible()


def test_parts_and_their_alignment_are_chosen_undone_and_exported(desk):
    open_specimens(desk, HIPS)
    parts = desk.page.choices.parts
    assert (parts.text(), desk.page.choices.kind.count()) == ("All parts", 2)
    parts.menu().popup(QPoint())
    desk.click(parts.boxes["teardrop"], pos=ON_THE_BOX)
    desk.click(parts.alone, pos=ON_THE_BOX)
    parts.menu().close()
    desk.settle()
    assert parts.text() == "femur + sourcil, each alone"
    assert desk.result.model.each_alone
    with desk.export(desk.page.exports.shape, "shape.csv").open() as table:
        assert [row["structure"] for row in csv.DictReader(table)] == ["femur"] * 32 + [
            "sourcil"
        ] * 32
    desk.document.undo()
    desk.document.undo()
    desk.settle()
    assert desk.result.topology.names == WHOLE_HIP.parts


def test_a_lacking_part_is_flagged_drawn_and_can_be_left_out(desk):
    open_specimens(desk, [without(HIPS[0], "sourcil"), *HIPS[1:]])
    desk.document.select(HIPS[0].name)
    desk.board.to_curve.trigger()
    desk.board.curves.tabs.setCurrentIndex(1)
    desk.settle()
    assert f"(part sourcil): {HIPS[0].name}" in desk.notices
    desk.answer("Model without sourcil")
    assert desk.result.included.all()


def test_free_points_alone_have_no_search_to_show(desk):
    def corners(hip):
        points = hip.curves["femur"].points
        ends = points[[*points.argmin(0), *points.argmax(0)]].tolist()
        return replace(hip, curves={}, points=dict(zip("abcd", map(tuple, ends), strict=True)))

    open_specimens(desk, map(corners, HIPS), Protocol("", (), tuple(map(FreePoint, "abcd"))))
    assert desk.result.scores.shape[0] == 8
    hidden = desk.board.warps, desk.board.search, desk.page.timeline, desk.page.choices.method
    assert not any(each.isVisible() for each in hidden)
