import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from aias_app.correspondence.settings import Settings
from aias_app.curves.protocol import Protocol, Structure
from aias_app.errors import InputError
from aias_app.study.build import from_run
from aias_app.study.editing import edits
from aias_app.study.project.file import (
    ConflictError,
    ProjectFile,
    _transaction,
    read_project,
    write_project,
)
from aias_app.study.state.covariates import Holder
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.run import Run
from aias_app.study.state.study import ModelFile, Study

from making import found, traced

VERSION_1 = Path(__file__).parent / "fixtures" / "version_1.aias"
POINTS = [(0, 0), (10, 1), (12.5, 9), (1 / 3, 14)]


def version_1_study(folder):
    """What the fixture holds, with every field away from its default. Change neither."""
    settings = Settings("mdl", 8, True, "rigid", 5, False, 2.5, False, True)
    ball = Calibration((0.15, 0.16), "marker ball", 1.18)
    films = [
        Film("lost", folder.parent / "lost.png", status="excluded", reason="Implant"),
        Film("pelvis", folder / "films" / "pelvis.dcm", ball, 1.07, note="Ünïcode ✓"),
    ]
    outlines = [
        traced("leaf", POINTS, closed=True, keep_start=True, group="oak", absence="excluded",
                reason="Torn", calibration=Calibration((2.0, 2.0), "file", unit="µm")),
        traced("pelvis", POINTS, smooth=True, trim=(0.1, 0.9), landmarks={"head": (10, 1)},
                side="left", film="pelvis", status="checked", note="Faint"),
        found("pelvis_right", POINTS, side="right", film="pelvis",
                confidence=0.75),
    ]  # fmt: skip
    positions, history = np.linspace(0, 1, 8)[None], np.array([[0.5, 60.0, 0.01]])
    return Study(
        films={each.id: each for each in films},
        specimens={each.id: each for each in outlines},
        runs={"first": Run("first", settings, ("pelvis",), "abc", (positions,), history, True)},
        covariates={"age": {Holder("pelvis"): "61"}},
        protocol=Protocol("Femur", (Structure(landmarks=("head", "neck")),)),
        settings=settings,
    )


def assert_same(found, expected):
    np.testing.assert_equal(
        {name: vars(run) for name, run in found.runs.items()},
        {name: vars(run) for name, run in expected.runs.items()},
    )
    assert edits.remove_runs(found, found.runs) == edits.remove_runs(expected, expected.runs)


@pytest.fixture
def path(tmp_path):
    write_project(tmp_path / "a.aias", version_1_study(tmp_path))
    return tmp_path / "a.aias"


def alter(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def test_every_field_comes_back(path):
    assert_same(read_project(path), version_1_study(path.parent))


def test_a_version_1_file_opens_and_takes_an_edit(tmp_path):
    file = ProjectFile.open(Path(shutil.copy(VERSION_1, tmp_path)))
    assert_same(file.study, version_1_study(tmp_path))
    file.save(edits.remove_specimens(file.study, "leaf"))
    expected = edits.remove_specimens(version_1_study(tmp_path), "leaf")
    assert_same(read_project(file.path), expected)


def test_a_version_1_run_is_not_stale_and_gives_its_scores(tmp_path):
    """The fixture is of five synthetic femurs, and the scores are those that release 1 gave."""
    study = read_project(Path(shutil.copy(VERSION_1.with_stem("version_1_run"), tmp_path)))
    assert study.model_file == ModelFile(tmp_path / "femur.aiasmodel", mirror=True)
    scores = from_run(study.runs["first"], study.curves()).scores[:, 0]
    np.testing.assert_allclose(scores, [0.65596, 0.88098, -0.84103, -1.3082, 0.61228], atol=1e-4)


def test_images_follow_a_project_that_moves(path, tmp_path):
    (moved := tmp_path / "a #1 %20 ?").mkdir()
    study = read_project(path.rename(moved / "é.aias"))
    assert study.films["pelvis"].path == moved / "films" / "pelvis.dcm"


@pytest.mark.parametrize("name", ["007", "a'; DROP TABLE specimens; --", "\udcff", "a\nb", "1e3"])
def test_any_name_is_kept_and_can_be_deleted(name, tmp_path):
    study = edits.add_specimens(Study(), [traced(name, POINTS, note=name)])
    file = ProjectFile.create(tmp_path / "a.aias", study)
    assert read_project(file.path) == study
    file.save(Study())
    assert read_project(file.path).empty


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 3", "newer AIAS"),
        ("PRAGMA application_id = 7", "not an AIAS project"),
        ("DROP TABLE runs", "damaged"),
        ("DELETE FROM specimens WHERE name = 'leaf'", "damaged"),
        ("UPDATE specimens SET numbers = zeroblob(64)", "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(path, statement, cause):
    alter(path, statement)
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"a.aias .*{cause}"):
        read_project(path)
    assert path.read_bytes() == before


def test_damaged_bytes_give_the_study_or_a_refusal(path):
    data, random, refused = path.read_bytes(), np.random.default_rng(0), 0
    spoilt = [data[:length] for length in (0, 10, 5000, len(data) - 4096)]
    for place in random.choice(np.flatnonzero(np.frombuffer(data, np.uint8)), 150):
        spoilt.append(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
    for each in spoilt:
        path.write_bytes(each)
        try:
            assert_same(read_project(path), version_1_study(path.parent))
        except InputError:
            refused += 1
    assert refused > 75


def test_the_second_of_two_writers_is_refused(path):
    first, second = ProjectFile.open(path), ProjectFile.open(path)
    first.save(edits.remove_specimens(first.study, "leaf"))
    with pytest.raises(ConflictError):
        second.save(edits.remove_specimens(second.study, "pelvis"))
    assert list(read_project(path).specimens) == ["pelvis", "pelvis_right"]


def test_a_deleted_note_leaves_no_trace(path):
    file = ProjectFile.open(path)
    assert b"Faint" in path.read_bytes()
    file.save(edits.update_specimens(file.study, "pelvis", note=""))
    assert b"Faint" not in path.read_bytes()


def test_a_commit_syncs_the_folder_too(tmp_path):
    write_project(path := tmp_path / "a.aias", Study())
    with _transaction(path, "BEGIN") as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (3,)
