from aias_app.study.editing.change import Change
from aias_app.study.editing.history import History


def renamed(old, new):
    return Change(values={"protocol": (old, new)})


def test_a_new_step_ends_the_way_back_to_what_was_undone():
    history = History()
    history.record("First", renamed("a", "b"))
    assert history.undo() == renamed("b", "a")
    assert history.redo_label == "First"
    history.record("Second", renamed("a", "c"))
    assert (history.undo_label, history.redo_label) == ("Second", None)


def test_steps_of_one_gesture_merge_until_an_undo():
    history = History()
    history.record("Drag", renamed("a", "b"), merge="drag")
    history.record("Drag", renamed("b", "c"), merge="drag")
    assert history.undo() == renamed("c", "a")
    history.redo()
    history.record("Drag", renamed("c", "d"), merge="drag")
    assert history.undo() == renamed("d", "c")
