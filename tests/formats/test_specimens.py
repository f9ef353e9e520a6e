"""Several structures, sides and free points, as the command line's contract has them."""

import numpy as np
import pytest

import aias_app as aias
from aias_app.curves.curve import Identity
from aias_app.curves.protocol import FreePoint, Protocol, Structure
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.contours import write_contours

CUP = [(0, 0), (10, 0), (10, 10), (0, 10), (0, 0)]
STEM = [(30, 0), (40, 0), (40, 50)]


def table(**structures):
    rows = [f"{name},{x},{y}" for name, points in structures.items() for x, y in points]
    return "\n".join(["structure,x,y", *rows])


def points(curve):
    return "x,y\n" + "\n".join(f"{x},{y}" for x, y in curve)


def test_a_file_of_several_structures_is_one_specimen(save, tmp_path):
    save("in/a.csv", table(cup=CUP, stem=STEM))
    save("in/b.csv", table(Stem=STEM))
    contents = read_specimens([tmp_path / "in"])
    a, b = contents.specimens
    assert (list(a.curves), list(b.curves)) == (["cup", "stem"], ["stem"])
    assert contents.protocol.structures == (Structure("cup", True), Structure("stem", False))
    assert len(a.curves["cup"].points) == 4 and a.curves["cup"].name == "a"
    write_contours(tmp_path / "again.csv", a, several=True)
    (again,) = aias.read_specimens(tmp_path / "again.csv")
    assert again.curves["cup"].closed and np.array_equal(again.curves["stem"].points, STEM)
    with pytest.raises(aias.InputError, match="structure='cup' or 'stem' or 'all'"):
        aias.read_curves(tmp_path / "in")


def test_a_structure_of_one_row_is_a_free_point(save):
    (specimen,) = aias.read_specimens(save("a.csv", table(tear=[(35, 0)], stem=STEM)))
    assert (list(specimen.curves), specimen.points) == (["stem"], {"tear": (35, 0)})
    with pytest.raises(aias.InputError, match="fewer than 3"):
        aias.read_specimens(save("a.csv", table(**{"stem.": [(35, 0)]}, stem=STEM)))


def test_a_nameless_structure_is_the_named_one_beside_it(save):
    paths = [save("a.csv", table(cup=CUP)), save("b.csv", table(**{"1": CUP}))]
    assert [list(each.curves) for each in aias.read_specimens(paths)] == [["cup"], ["cup"]]


def test_a_subset_of_structures(save):
    path = save("a.csv", table(cup=CUP, stem=STEM, rim=CUP))
    assert list(aias.read_specimens(path, structure="RIM, 2")[0].curves) == ["stem", "rim"]


def test_structures_that_never_meet_are_asked_about(save):
    paths = [save("a.csv", table(cup=CUP)), save("b.csv", table(stem=STEM))]
    with pytest.raises(aias.InputError, match="Which one"):
        aias.read_specimens(paths)


def test_two_of_each_structure_go_with_the_nearest(save):
    shapes = [("cup", 0), ("cup", 500), ("stem", 500), ("stem", 0)]
    shapes = [{"label": n, "points": (np.add(STEM, (x, 0))).tolist()} for n, x in shapes]
    found = aias.read_specimens(save("a.json", str({"shapes": shapes}).replace("'", '"')))
    assert [[c.points[0, 0] for c in s.curves.values()] for s in found] == [[30, 30], [530, 530]]


def test_an_ending_gives_subject_and_side(save):
    paths = [save(f"{name}.csv", points(STEM)) for name in ("p_1_Left", "p_1_right_mask", "cleft")]
    found = aias.read_specimens(paths)
    assert [s.identity for s in found] == [
        Identity("p_1", "left"),
        Identity("p_1", "right"),
        Identity(),
    ]
    assert [s.mirrored for s in found] == [c.mirrored for c in aias.read_curves(paths)]
    assert [s.mirrored for s in found] == [True, False, False]
    assert not aias.read_specimens(paths[0])[0].mirrored
    assert aias.read_specimens(paths[0], side="right")[0].mirrored


def test_a_label_that_is_a_side_makes_a_specimen(save):
    found = aias.read_specimens(save("p7.csv", table(Left=STEM, right=STEM)))
    assert [(s.name, s.identity.subject, s.mirrored) for s in found] == [
        ("p7_left", "p7", True),
        ("p7_right", "p7", False),
    ]


def test_a_table_of_landmarks_alone_holds_specimens(save, tmp_path):
    path = save("landmarks.csv", "curve,landmark,x,y\n007,n,1,2\n007,s,3,4\n7,n,5,6\n")
    save("second_reader.csv", "curve,landmark,x,y\n007,n,9,9\n")
    for given in (path, tmp_path):
        contents = read_specimens([given])
        assert [(s.name, s.points) for s in contents.specimens] == [
            ("007", {"n": (1, 2), "s": (3, 4)}),
            ("7", {"n": (5, 6)}),
        ]
        assert contents.protocol == Protocol("", (), (FreePoint("n"), FreePoint("s")))


def test_a_landmark_goes_to_its_structure_or_is_free(save):
    path = save("a.csv", table(cup=CUP, stem=STEM))
    marks = save("l.csv", "id,landmark,x,y\na,tip,40,50\na,knee,40,0\na,off,20,30\na,rim,10,5\n")
    contents = read_specimens([path], ReadOptions(landmarks=marks))
    assert [s.landmarks for s in contents.protocol.structures] == [("rim",), ("knee", "tip")]
    assert contents.specimens[0].points == {"off": (20, 30)}
    protocol = Protocol(structures=(), points=(FreePoint("rim"),))
    (specimen,) = aias.read_specimens(path, landmarks=marks, protocol=protocol)
    assert set(specimen.points) == {"off", "rim"} and not specimen.curves["cup"].landmarks


@pytest.mark.parametrize(("words", "side"), [(["left", "LEFT", "L."], "left"), (["links"], None)])
def test_a_side_has_any_spelling_and_an_unknown_word_is_reported(tmp_path, words, side):
    rows = [f"a,{words[k % len(words)]},femur,{k},{k * k}" for k in range(6)]
    (tmp_path / "a.csv").write_text("\n".join(["curve,side,structure,x,y", *rows]))
    contents = read_specimens([tmp_path / "a.csv"])
    assert [(len(each.points), each.identity.side) for each in contents.curves] == [(6, side)]
    assert ["links is not left or right" in each.cause for each in contents.ignored] == [True] * (
        not side
    )
