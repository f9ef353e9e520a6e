import tempfile
from pathlib import Path
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from aias_app.correspondence.settings import Settings
from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import BUILT_IN
from aias_app.gui.core.document import Document
from aias_app.gui.shell import home
from aias_app.gui.shell.saver import Saver
from aias_app.study.editing import covariates, edits, protocols, readings, relink, review, tracings
from aias_app.study.project.file import ProjectFile, read_project
from aias_app.study.state.covariates import Holder
from aias_app.study.state.film import Calibration
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading, Signature, Status
from aias_app.study.state.specimen import Absence
from aias_app.study.state.study import Study

from making import found, traced

POINTS = [(0, 0), (10, 0), (10, 10)]
words = st.text(max_size=4)
points = st.tuples(*[st.floats(-1e6, 1e6)] * 2)
handles = st.lists(points, max_size=6)
paths = st.sampled_from([Path(name).absolute() for name in ("/a/1.png", "/b/1.png", "/a/2.dcm")])


def possible_edits(study):
    def call(edit, *args, **values):
        return st.tuples(st.just(edit), st.tuples(*args), st.fixed_dictionaries(values))

    film = st.sampled_from([None, *study.films])
    part, by = st.sampled_from(study.protocol.parts), st.builds(Signature, words, words)
    new = st.one_of(st.builds(make, words, handles, film=film) for make in (traced, found))
    column = st.dictionaries(st.builds(Holder, words, words), words)
    offered = [
        call(edits.add_specimens, st.lists(new, max_size=3)),
        call(edits.add_films, st.lists(paths)),
        call(edits.set_settings, st.builds(Settings, marks=st.integers(8, 99))),
        call(protocols.set_protocol, st.sampled_from([Protocol(), *BUILT_IN])),
        call(protocols.set_landmark_names, part, st.tuples(words, words)),
        call(covariates.add_covariates, st.dictionaries(words, column, max_size=2)),
        call(covariates.remove_covariates, st.sampled_from(["", *study.covariates])),
    ]
    if study.specimens:
        one = st.sampled_from(list(study.specimens))
        some = st.lists(one, unique=True, min_size=1)
        trim = st.tuples(st.floats(0, 0.4), st.floats(0.6, 1))
        named, pins = st.dictionaries(words, points, max_size=2), st.tuples(points)
        outline = st.builds(Outline, handles, st.booleans(), landmarks=named, pins=pins)
        trimmed = st.builds(Outline, st.just(POINTS), trim=trim, doubt=trim)
        reading = st.builds(Reading, points=named, corrections=named, reader=words)
        side = st.sampled_from(["left", "right", None])
        offered += [
            call(edits.update_specimens, some, note=words, subject=words, visit=words, side=side),
            call(tracings.put_outline, one, part, st.none() | outline | trimmed, by),
            call(tracings.put_point, one, words, st.none() | points, by),
            call(tracings.set_closed, some, st.booleans()),
            call(readings.add_readings, st.dictionaries(one, st.lists(reading, max_size=2))),
            call(readings.remove_reading, one, st.just(0)),
            call(review.set_status, some, st.sampled_from(get_args(Status)), by),
            call(review.set_absent, some, st.sampled_from(get_args(Absence)), words),
            call(edits.rename_specimen, one, words),
            *(call(edit, some) for edit in (tracings.reverse, edits.remove_specimens)),
            *(call(edit, some) for edit in (edits.mark_mirrored, review.include)),
        ]
    if study.films:
        one = st.sampled_from(list(study.films))
        offered += [
            call(edits.update_films, one, calibration=st.builds(Calibration, points, words)),
            call(edits.rename_film, one, words),
            call(edits.remove_films, one),
            call(relink.relink, st.dictionaries(one, paths)),
        ]
    return st.one_of(offered)


def assert_same(study, expected):
    assert study == expected
    assert [*study.specimens, *study.films] == [*expected.specimens, *expected.films]


@given(st.data())
def test_any_edits_undo_to_the_first_state_and_reopen_as_the_last(data):
    first = edits.add_specimens(Study(), [traced(name, POINTS) for name in ("a2", "a10")])
    document = Document(first)
    saver = Saver(document)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.aias")
        saver.begin("a", ProjectFile.create(path, first), home.claim(path))

        def check(expected):
            saver.flush()
            assert_same(document.study, expected)
            assert_same(read_project(path), expected)

        for _ in range(data.draw(st.integers(1, 12))):
            edit, args, values = data.draw(possible_edits(document.study))
            document.edit(
                "Edit", edit, *args, merge=data.draw(st.sampled_from(["", "x"])), **values
            )
            if data.draw(st.integers(0, 5)) == 5:
                document.undo()
        check(last := document.study)
        steps = 0
        while document.history.undo_label:
            document.undo()
            steps += 1
        check(first)
        for _ in range(steps):
            document.redo()
        check(last)
        saver.close()


def test_a_fact_from_a_header_outlives_undo_and_redo(document):
    header = Calibration((0.1, 0.1), "header")
    document.edit("Add", edits.add_films, [Path("a.dcm")])
    document.edit("Note", edits.update_films, "a", note="x")
    document.amend(edits.update_films, "a", calibration=header)
    document.undo()
    assert (document.study.films["a"].note, document.study.films["a"].calibration) == ("", header)
    document.undo()
    document.redo()
    assert document.study.films["a"].calibration == header


def test_undo_shows_the_curve_that_it_restored(document):
    document.edit("Add", edits.add_specimens, [traced(name, POINTS) for name in "ab"])
    document.edit("Reverse", tracings.reverse, "a")
    document.select("b")
    document.undo()
    assert document.current == "a"
