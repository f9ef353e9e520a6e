from aias_app.study import edits
from aias_app.study.outline import Outline


def test_smoke(window):
    d = window.document
    d.edit("Add", edits.add_outlines, [Outline("a", [(0, 0), (1, 0), (1, 1)])])
    d.select("a")
    d.edit("Reverse", edits.reverse, "a")
    window.pages.turn_to("Annotate")
    d.notify("x", {"y": print})
    got = []
    d.jobs.start(lambda job: (i for i in range(3)), on_items=got.extend)
    d.jobs.wait()
    assert got == [0, 1, 2] and len(d.study.curves()) == 1
    d.undo()
    d.undo()
    assert d.study.empty
