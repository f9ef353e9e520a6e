import subprocess
import sys

import numpy as np
import pytest

from aias_app.about import SAMPLE_DATA
from aias_app.errors import InputError
from aias_app.formats.pictures.images import read_image
from aias_app.study.measuring import measure_study
from aias_app.study.samples import SAMPLES, open_sample


@pytest.mark.parametrize("name", ["femurs", "hands", "letter_g"])
def test_a_set_of_curves_is_the_shipped_one_with_landmarks_that_do_not_pin(name, tmp_path):
    study = open_sample(name, tmp_path)
    files = sorted((SAMPLE_DATA / name / "curves").iterdir())
    assert SAMPLES[name].description.startswith(f"{len(files)} synthetic")
    assert not study.settings.use_landmarks
    for curve, file in zip(study.curves(), files, strict=True):
        assert curve.name == file.stem
        assert np.allclose(curve.points, np.loadtxt(file, delimiter=",", skiprows=1), atol=0.006)
        assert tuple(curve.landmarks) == study.protocol.structures[0].landmarks


def test_films_are_drawn_once_and_some_are_traced(tmp_path):
    study = open_sample("hips", tmp_path)
    assert len(study.films) == 12
    assert len(study.admitted) == 12
    assert {outline.side for outline in study.specimens.values()} == {"left", "right"}
    assert read_image(study.films["hip_01"].path).pixels.max() > 255
    rows = measure_study(study).rows
    for hip in study.admitted:
        values = rows[hip.id].values
        assert len(values) == 13
        assert 38 < values["head_diameter"] < 58
        assert 2 < values["min_joint_space"] < 6
        assert 35 < values["sharp_angle"] < 50

    kept, lost = (study.films[name].path for name in ("hip_01", "hip_02"))
    drawn = kept.stat().st_mtime_ns
    lost.unlink()
    assert open_sample("hips", tmp_path) == study
    assert lost.exists()
    assert kept.stat().st_mtime_ns == drawn


def test_an_unknown_sample_names_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"knees.*femurs, hips"):
        open_sample("knees", tmp_path)


def test_the_table_of_samples_loads_without_scipy():
    check = "import sys, aias_app.study.samples; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
