import csv
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aias_app.curves import protocols
from aias_app.curves.curve import Curve
from aias_app.curves.polyline import points_at, project, resample, stretch
from aias_app.curves.synthetic.femur import femurs_with_geometry
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.synthetic.schematic import schematic_femurs
from aias_app.imaging.synthetic.film import hip_film
from aias_app.measuring.measure import measure

MEASURES = "head_diameter", "neck_width", "neck_shaft_angle", "alpha_angle", "femoral_offset"
LENGTHS = "head_diameter", "neck_width", "femoral_offset"
FEMURS = [(replace(curve, landmarks={}), truth) for curve, truth in femurs_with_geometry(60, 11)]
MARKED, TRUTH = femurs_with_geometry(1, 4, noise=0)[0]
FEMUR = replace(MARKED, landmarks={})


def errors(curve, truth):
    """In % for lengths and in degrees for angles."""
    found = measure(curve).values
    return {
        name: abs(value - getattr(truth, name)) * (100 / value if name in LENGTHS else 1)
        for name, value in found.items()
    }


def with_shaft(radii, lateral=None):
    """`FEMUR`, cut this many head radii below the start of its shaft."""
    start, _ = project(FEMUR.points, MARKED.landmarks[protocols.SHAFT_START])
    length = np.linalg.norm(np.diff(FEMUR.points, axis=0), axis=1).sum()
    cut = 1 - start[0] - radii * TRUTH.head_diameter / 2 / length
    return replace(
        FEMUR, points=stretch(FEMUR.points, cut if lateral is None else lateral, 1 - cut)
    )


def test_known_geometry_is_found_within_two_percent_and_two_degrees():
    found = [errors(curve, truth) for curve, truth in FEMURS]
    for name in MEASURES:
        assert np.median([each[name] for each in found]) < 2, name


@pytest.mark.parametrize("rounded", [False, True], ids=["corner", "tangent"])
def test_schematic_femurs_are_measured_as_well(rounded):
    found = [errors(*each) for each in schematic_femurs(30, 5, rounded=rounded)]
    for name in MEASURES:
        assert np.median([each[name] for each in found]) < 1.5, name


def test_a_rough_tracing_seldom_makes_a_cam():
    found = [errors(*each)["alpha_angle"] for each in schematic_femurs(50, 6, noise=0.4)]
    assert sum(error > 20 for error in found) <= 2


def test_a_cam_raises_the_alpha_angle_and_leaves_the_head_alone():
    found = [errors(curve, truth) for curve, truth in FEMURS if truth.alpha_angle > 60]
    assert len(found) >= 5
    assert np.median([each["alpha_angle"] for each in found]) < 2.5
    assert max(each["head_diameter"] for each in found) < 1.5


def test_an_ideal_hip_is_measured_at_the_circle_and_not_at_the_tolerance():
    """A unit head on a neck that narrows a little from 45°, and then a plain shaft."""
    down_neck = np.exp(1j * np.radians(220))
    head = np.exp(-1j * np.radians(np.linspace(45, 315, 200))) * down_neck
    upper, lower = (1.3 - 0.68j) * down_neck, (1.3 + 0.68j) * down_neck
    x = 2.2 * down_neck.real
    lateral = [x - 0.6 - 6j, x - 0.6 - 2.5j, x - 1.1 - 1j, x - 0.6 + 0.1j, upper]
    outline = np.concatenate([lateral, head, [lower, x + 0.6 - 2.5j, x + 0.6 - 6j]])
    found = measure(Curve("ideal", np.c_[outline.real, outline.imag]))
    assert found.values == {
        "head_diameter": pytest.approx(2, rel=0.005),
        "neck_width": pytest.approx(1.36, rel=0.01),
        "neck_shaft_angle": pytest.approx(130, abs=0.5),
        "alpha_angle": pytest.approx(45, abs=1),
        "femoral_offset": pytest.approx(-x, rel=0.005),
    }
    assert not found.notes


@given(
    turn=st.floats(0, 6.3),
    scale=st.sampled_from([1e-3, 1, 50]),
    aspect=st.sampled_from([1, 0.5, 1.3]),
    mirror=st.booleans(),
    reverse=st.booleans(),
    start=st.none() | st.integers(0, 150),
)
def test_side_direction_pose_pixels_and_closing_change_nothing(
    turn, scale, aspect, mirror, reverse, start
):
    points = (FEMUR.points @ [-1 if mirror else 1, 1j] + 500) * np.exp(1j * turn)
    spacing = scale, scale * aspect
    points = np.roll(np.c_[points.real, points.imag] / spacing, start or 0, axis=0)
    curve = Curve("", points[:: -1 if reverse else 1], start is not None, spacing=spacing)
    assert measure(curve).values == pytest.approx(measure(FEMUR).values, abs=0.6)


def test_constructions_are_in_the_curves_own_coordinates():
    spacing = np.array([0.2, 0.3])
    found = measure(Curve("", FEMUR.points / spacing, spacing=tuple(spacing), mirrored=True))
    assert set(found.constructions) == set(MEASURES)
    circle, chord = (found.constructions[name][0] * spacing for name in MEASURES[:2])
    radii = np.linalg.norm(circle - TRUTH.head_centre, axis=1)
    assert radii == pytest.approx(TRUTH.head_diameter / 2, abs=0.15)
    assert project(FEMUR.points, chord)[1].max() < 0.15
    assert np.linalg.norm(chord[0] - chord[1]) == pytest.approx(found.values["neck_width"])


@pytest.mark.parametrize(
    "roughen",
    [
        lambda points: resample(points, 80),
        lambda points: np.round(resample(points, 3000) * 2) / 2,
        lambda points: np.random.default_rng(0).normal(resample(points, 3000), 0.3),
    ],
    ids=["polygon", "pixel staircase", "dense zigzag"],
)
def test_rough_outlines_are_measured(roughen):
    found = [errors(replace(curve, points=roughen(curve.points)), truth) for curve, truth in FEMURS]
    for name in MEASURES:
        assert np.median([each[name] for each in found]) < (3 if name == "alpha_angle" else 1), name


def test_a_whole_femur_is_measured_at_its_upper_end():
    points = FEMUR.points @ [1, 1j]
    across = (points[-1] - points[0]) / 2
    condyle = 1.2 * np.exp(1j * np.linspace(-1, 2.8, 20))
    knee = np.concatenate([[1 + 17j], 1.4 + 21j + condyle])
    knee = points[0] + across * (1 + np.concatenate([knee, -knee[::-1].conj()]))
    whole = np.concatenate([points, knee])
    found = errors(Curve("", np.c_[whole.real, whole.imag], closed=True), TRUTH)
    assert len(found) == 5
    assert max(found.values()) < 2


def test_a_short_shaft_is_doubtful_and_a_shorter_one_gives_no_axis():
    assert not measure(with_shaft(0.5)).notes
    doubtful = measure(with_shaft(0.1))
    assert len(doubtful.values) == 5
    assert set(doubtful.notes) == {"neck_shaft_angle", "femoral_offset"}
    assert doubtful.notes["femoral_offset"].startswith("Doubtful")
    for curve in (with_shaft(-0.2), with_shaft(-1), with_shaft(-0.2, lateral=0)):
        found = measure(curve)
        assert list(found.values) == ["head_diameter", "neck_width", "alpha_angle"]
        assert "Too little shaft" in found.notes["neck_shaft_angle"]


def test_a_flattened_head_is_doubtful():
    found = measure(replace(FEMUR, spacing=(1.0, 0.75)))
    assert len(found.values) == 5
    assert "not round" in found.notes["head_diameter"]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "femurs"])
def test_other_shapes_get_a_reason_and_no_values(kind):
    for curve in KINDS[kind](15, 0):
        found = measure(curve)
        assert not found.values
        assert found.notes["alpha_angle"].startswith("Not recognised as a proximal femur: ")


def test_noise_is_no_femur():
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(size=(200, 2))
        for points in (noise, noise.cumsum(0)):
            assert not measure(Curve("", points, closed=seed % 2 == 0)).values


def test_an_outline_that_crosses_itself_is_refused():
    ends = FEMUR.points[[0, -1]]
    crossed = np.vstack([ends[1] + [0, 30], FEMUR.points, ends[0] + [0, 30]])
    assert measure(Curve("", crossed)).notes["neck_width"].endswith("crosses itself")


@pytest.mark.parametrize(
    ("folder", "closed", "femur"),
    [
        ("curves/femurs/curves", False, True),
        ("curves/femurs_unseen/curves", False, True),
        ("curves/bottles/curves", True, False),
        ("xrays/leg/test/contours", True, True),
        ("curves/hands/curves", False, False),
        ("curves/letter_g/curves", False, False),
        ("curves/lungs/curves", True, False),
        ("curves/vertebrae/curves", True, False),
        ("xrays/knee/test/contours", False, False),
    ],
)
def test_real_femurs_are_told_from_other_real_outlines(shared, folder, closed, femur):
    files = sorted((shared / "data" / folder).glob("*.csv"))
    assert files
    for file in files:
        found = measure(Curve("", np.loadtxt(file, delimiter=",", skiprows=1), closed)).values
        assert len(found) == (5 if femur else 0), file.name
        assert not femur or 105 < found["neck_shaft_angle"] < 155, file.name


def real(shared, folder):
    files = sorted((shared / "data").glob(f"{folder}/*.csv"))
    return [Curve(file.stem, np.loadtxt(file, delimiter=",", skiprows=1)) for file in files]


def test_real_heads_have_the_diameter_of_their_spheres(shared):
    table = (shared / "data/curves/femur_shadows/truth.csv").read_text().splitlines()
    truth = {row["curve"]: float(row["head_diameter"]) for row in csv.DictReader(table)}
    curves = real(shared, "curves/femur_shadows/curves")
    off = [100 * measure(c).values["head_diameter"] / truth[c.name] - 100 for c in curves]
    assert abs(np.mean(off)) < 0.5
    assert np.percentile(np.abs(off), 95) < 3.5


def test_few_real_heads_are_doubted_and_their_alpha_angle_bears_noise(shared):
    rng, doubted, jumps = np.random.default_rng(0), [], []
    for curve in real(shared, "curves/hips/curves")[::2]:
        found = measure(curve)
        doubted.append(bool({"head_diameter", "alpha_angle"} & set(found.notes)))
        points = resample(curve.points, 400) @ [1, 1j]
        wander = np.convolve(rng.normal(size=420), np.hanning(21), "valid")
        wander *= 0.008 * found.values["head_diameter"] / 2 / wander.std()
        points += 1j * wander * np.exp(1j * np.angle(np.gradient(points)))
        noisy = measure(Curve("", np.c_[points.real, points.imag]))
        jumps.append(abs(noisy.values.get("alpha_angle", 0) - found.values["alpha_angle"]) > 10)
    assert np.mean(doubted) <= 0.1
    assert np.mean(jumps) <= 0.03


def test_a_fovea_and_a_turn_towards_the_lower_neck_make_no_small_head_and_no_cam():
    spokes = FEMUR.points @ [1, 1j] - complex(*TRUTH.head_centre)
    upper, lower = (complex(*MARKED.landmarks[n]) for n in ("upper neck", "lower neck"))
    axis = (upper + lower) / 2 - complex(*TRUTH.head_centre)
    bearings = np.angle(spokes / axis, deg=True) % 360
    dents = 0.06 * np.exp(-(((bearings - 203) / 18) ** 2))
    dents += 0.15 * np.exp(-(((bearings - 295) / 20) ** 2))
    dented = spokes * (1 - dents * (np.abs(spokes) < 0.55 * TRUTH.head_diameter))
    found = errors(Curve("", np.c_[dented.real, dented.imag]), TRUTH)
    assert found["head_diameter"] < 1
    assert found["alpha_angle"] < 3


@pytest.mark.parametrize("polarity", [1, -1])
def test_the_cortices_are_followed_down_the_film_as_far_as_it_shows_them(polarity):
    film = hip_film(3, (400, 320))
    whole, pixels = film.outlines["right"], polarity * film.image.pixels.astype(float)
    short = Curve("", stretch(whole, 0.17, 0.85))
    assert "neck_shaft_angle" not in measure(short).values
    found, truth = measure(short, film=pixels), measure(Curve("", whole))
    assert found.values == pytest.approx(truth.values, abs=1.2)
    assert not found.notes
    for blank in (pixels[: int(short.points[:, 1].max()) - 20], np.zeros((400, 320)), lambda: None):
        assert "neck_shaft_angle" not in measure(short, film=blank).values


def test_nearly_every_real_hip_has_a_neck_shaft_angle_on_its_film(shared):
    found = []
    for curve in real(shared, "xrays/pelvis/test/contours"):
        with PIL.Image.open(shared / f"data/xrays/pelvis/test/images/{curve.name[:4]}.jpg") as film:
            found.append(measure(curve, film=np.asarray(film.convert("L"))))
    assert np.mean(["neck_shaft_angle" not in each.notes for each in found]) >= 0.95


def moved(name, by):
    position, _ = project(MARKED.points, MARKED.landmarks[name])
    return tuple(points_at(MARKED.points, position[0] + by))


def test_true_landmarks_give_the_true_values():
    assert max(errors(MARKED, TRUTH).values()) < 0.5


def test_the_upper_junction_sets_the_alpha_angle():
    junction = moved(protocols.UPPER_JUNCTION, 0.02)
    found = measure(replace(FEMUR, landmarks={"Upper_Head-Neck_Junction": junction}))
    assert found.values["alpha_angle"] > TRUTH.alpha_angle + 15
    assert found.constructions["alpha_angle"][1][-1] == pytest.approx(junction)


def test_neck_landmarks_set_the_chord():
    upper, lower = moved(protocols.UPPER_NECK, 0.015), moved(protocols.LOWER_NECK, 0.02)
    one = measure(replace(FEMUR, landmarks={protocols.LOWER_NECK: lower}))
    assert one.constructions["neck_width"][0][1] == pytest.approx(lower)
    landmarks = {protocols.UPPER_NECK: upper, protocols.LOWER_NECK: lower}
    both = measure(replace(FEMUR, landmarks=landmarks)).values["neck_width"]
    assert both == pytest.approx(np.linalg.norm(np.subtract(upper, lower)))
    assert TRUTH.neck_width < one.values["neck_width"] < both


@pytest.mark.parametrize("name", [protocols.SHAFT_START, protocols.LESSER_TROCHANTER])
def test_landmarks_set_where_the_shaft_starts(name):
    found = measure(replace(FEMUR, landmarks={name: moved(name, 0.135)}))
    assert "shaft" in found.notes["neck_shaft_angle"]


def test_both_junctions_vouch_for_an_outline_that_is_not_recognised():
    with_stray_end = np.vstack(
        [stretch(FEMUR.points, 0.29, 0.79), [(75, 200), (160, 200), (160, 120)]]
    )
    assert not measure(Curve("", with_stray_end)).values
    names = protocols.UPPER_JUNCTION, protocols.LOWER_JUNCTION
    curve = Curve("", with_stray_end, landmarks={name: MARKED.landmarks[name] for name in names})
    found = errors(curve, TRUTH)
    assert list(found) == ["head_diameter", "neck_width", "alpha_angle"]
    assert max(found.values()) < 1


def assert_every_measure_is_a_number_or_explained(curve):
    found = measure(curve)
    assert np.isfinite(list(found.values.values())).all()
    assert set(found.values) | set(found.notes) == set(MEASURES)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=12), st.booleans())
def test_any_scribble_is_answered(points, closed):
    assert_every_measure_is_a_number_or_explained(Curve("", np.reshape(points, (-1, 2)), closed))


@given(
    st.dictionaries(st.sampled_from(list(protocols.FEMUR_LANDMARKS)), st.floats(0, 1)),
    st.floats(0, 0.45),
    st.floats(0.55, 1),
    st.booleans(),
)
def test_any_landmarks_on_any_stretch_are_answered(positions, start, end, closed):
    landmarks = {name: tuple(points_at(FEMUR.points, at)) for name, at in positions.items()}
    curve = Curve("", stretch(FEMUR.points, start, end), closed, landmarks)
    assert_every_measure_is_a_number_or_explained(curve)
