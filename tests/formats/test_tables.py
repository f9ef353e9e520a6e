"""Tables of curves, landmarks and covariates, as people save them."""

import re
import unicodedata

import numpy as np
import pytest
import xlsxwriter

from aias_app.errors import InputError
from aias_app.formats.tabular import columns, sheet
from aias_app.formats.tabular.covariates import read_covariates
from aias_app.formats.tabular.landmarks import match_ids, read_landmarks

IDS = ["007", "7", "hüfte"]


def joined(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def european(text):
    return text.replace(",", ";").replace(".", ",")


def reversed_columns(text):
    return joined(line.split(",")[::-1] for line in text.splitlines())


def upper_header(text):
    header, rest = text.split("\n", 1)
    return f"{header.upper()}\n{rest}"


SAVED = {
    "clean": lambda t: t,
    "semicolons and decimal commas": european,
    "thousands points": lambda t: re.sub(r"\b(\d)(\d{3},)", r"\1.\2", european(t)),
    "thousands commas": lambda t: re.sub(r"(-?\b\d)(\d{3}\.\d+)", r'"\1,\2"', t),
    "tabs": lambda t: t.replace(",", "\t"),
    "spaces": lambda t: t.replace(",", "   "),
    "spaces and decimal commas": lambda t: european(t).replace(";", " "),
    "space after each comma": lambda t: t.replace(",", ", "),
    "byte-order mark": lambda t: t.encode("utf-8-sig"),
    "Excel's Unicode text": lambda t: t.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows code page": lambda t: european(t).encode("cp1252"),
    "old Mac line ends": lambda t: t.replace("\n", "\r"),
    "accents apart": lambda t: unicodedata.normalize("NFD", t),
    "title": lambda t: f"Hip study, batch 2\n\n{t}",
    "title in a semicolon table": lambda t: f"Hip study, batch 2;;\n;;\n{european(t)}",
    "Excel's sep line": lambda t: f"sep=;\n{european(t)}",
    "empty rows": lambda t: "\n" + t.replace("\n", "\n\n", 3) + ",,\n  \n",
    "remarks": lambda t: "# traced in May\n" + t.replace("\n", "\n# checked\n", 2),
    "letter case": upper_header,
    "quotes": lambda t: re.sub(r"[^,\n]+", r'"\g<0>"', t),
    "separator after each row": lambda t: t.replace("\n", ",\n"),
    "typographic minus": lambda t: t.replace("-", "−"),
    "full-width digits": lambda t: t.replace("1200", "１２００"),
    "totals": lambda t: t + "Total" + ",9" * t.split("\n")[0].count(",") + "\n",
    "code fence": lambda t: f"```\n{t}```\n",
}
every_way = pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)


def tables(arch):
    wide = ["id", *(f"{axis}{k}" for k in range(1, 9) for axis in "xy")]
    long = [[name, *point] for k, name in enumerate(IDS) for point in (arch + k).round(2)]
    return {
        "one": [["x", "y"], *arch],
        "bare": list(arch),
        "long": [["id", "x", "y"], *long],
        "wide": [wide, *([name, *(arch + k).round(2).ravel()] for k, name in enumerate(IDS))],
    }


def assert_holds(reading, arch, names):
    assert not reading.skipped
    assert [curve.name for curve in reading.curves] == names
    for k, curve in enumerate(reading.curves):
        np.testing.assert_allclose(curve.points, arch + k, rtol=0, atol=1e-9)


@every_way
@pytest.mark.parametrize("layout", ["one", "bare", "long", "wide"])
def test_curves(read, save, arch, layout, saved):
    reading = read(save("hip.csv", saved(joined(tables(arch)[layout]))))
    assert_holds(reading, arch, IDS if layout in ("long", "wide") else ["hip"])


@every_way
def test_landmarks(save, saved):
    text = "curve,landmark,x,y\n007,tip,1200.5,-2.25\n7,tip,3,4.5\nhüfte,1,5.5,6\n"
    table = read_landmarks(save("l.csv", saved(text)))
    assert table == {
        "007": {"tip": (1200.5, -2.25)},
        "7": {"tip": (3, 4.5)},
        "hüfte": {"1": (5.5, 6)},
    }


@every_way
def test_covariates(save, saved):
    text = "id,group,dose\n007,a,1200.5\n7,b,-2.25\nhüfte,a,NA\n10,b,3\n"
    table = read_covariates(save("c.csv", saved(text)))
    group, dose = table.columns
    assert [row[group] for row in table.rows.values()] == list("abab")
    assert list(table.rows) == [*IDS, "10"]
    assert table.numbers(dose) == {"007": 1200.5, "7": -2.25, "10": 3}
    assert table.numbers(group) is None


@pytest.mark.parametrize("layout", ["one", "long", "wide"])
def test_columns_go_by_name(read, save, arch, layout):
    reading = read(save("hip.csv", reversed_columns(joined(tables(arch)[layout]))))
    assert_holds(reading, arch, ["hip"] if layout == "one" else IDS)


@pytest.mark.parametrize("header", [" ,X,Y\n", ",x,y\n", ",0,1\n", "id,x,y\n", ""])
def test_a_leading_index_column(read, save, arch, header):
    text = header + joined([k, *point] for k, point in enumerate(arch, 1))
    assert_holds(read(save("hip.csv", text)), arch, ["hip"])


@pytest.mark.parametrize("layout", ["one", "bare", "long", "wide"])
def test_a_workbook_with_notes_first_and_the_table_set_off(read, tmp_path, arch, layout):
    with xlsxwriter.Workbook(tmp_path / "hip.xlsx") as book:
        book.add_worksheet("Notes").write_row(0, 0, ["Traced in", "May"])
        page = book.add_worksheet("Data")
        page.write(0, 0, "Hip study")
        for line, row in enumerate(tables(arch)[layout], 2):
            page.write_row(line, 1, row)
    assert_holds(read(tmp_path / "hip.xlsx"), arch, IDS if layout in ("long", "wide") else ["hip"])


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "c.xlsx") as book:
        page = book.add_worksheet()
        page.write_column("B2", ["id", "a", "b", "c"])
        page.write_column("C2", ["group", "", "", "case"])
        page.merge_range("C3:C4", "control")
    groups = [row["group"] for row in read_covariates(tmp_path / "c.xlsx").rows.values()]
    assert groups == ["control", "control", "case"]


def test_blocks_of_a_long_table_join_up(read, save, arch, monkeypatch):
    monkeypatch.setattr(columns, "BLOCK", 60)
    rows = tables(arch)["long"]
    assert_holds(read(save("a.csv", joined(rows).replace("\n7,", "\n\n7,"))), arch, IDS)
    rows[20][2] = "oops"
    [skipped] = read(save("b.csv", joined(rows).replace("\n7,", "\n\n7,"))).skipped
    assert skipped.line == 29 and "hüfte" in skipped.cause


def test_rows_are_sorted_by_their_point_number(read, save, arch):
    rows = [["a", k, *arch[k]] for k in (3, 0, 7, 1, 2, 6, 5, 4)]
    assert_holds(read(save("t.csv", joined([["curve", "mark", "x", "y"], *rows]))), arch, ["a"])


@pytest.mark.parametrize("header", ["X (cm),Y (cm)\n", "x_cm,y_cm\n", "x,y\n[cm],[cm]\n"])
def test_a_stated_unit(read, save, arch, header):
    [curve] = read(save("hip.csv", header + joined(arch))).curves
    assert (curve.unit, curve.spacing) == ("mm", (10, 10))
    assert np.array_equal(curve.points, arch)


@pytest.mark.parametrize("cell", ["nan", "inf", "n/a", "", "#DIV/0!", "about 12"])
@pytest.mark.parametrize("header", ["", "x,y\n"])
@pytest.mark.parametrize("place", [0, 4])
def test_no_damaged_point_is_dropped_in_silence(read, save, arch, cell, header, place):
    rows = arch.tolist()
    rows[place][0] = cell
    reading = read(save("hip.csv", header + joined(rows)))
    assert not reading.curves
    assert [each.line for each in reading.skipped] == [place + 1 + bool(header)]


def test_an_unknown_column_of_ids_is_asked_about(read, save, arch):
    path = save("t.csv", joined([["Tier", "x", "y"], *tables(arch)["long"][1:]]))
    reading = read(path)
    assert_holds(reading, arch, IDS)
    assert [(each.option, each.guessed) for each in reading.questions] == [("ids", True)]
    assert not read(path, ids="tier").questions
    assert [len(curve.points) for curve in read(path, ids="none").curves] == [24]
    assert "no column animal" in read(path, ids="animal").skipped[0].cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("x,y\n", "has no points"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 cells"),
        ("1,5,2,5\n3,5,4,5\n7,1,2,2\n", "4 columns and no header"),
        ("x,y,z\n1,2,3\n4,1,6\n7,8,2\n", "3-D"),
        ("id,age,weight\na,60,70\nb,61,72\n", "no columns x and y"),
    ],
)
def test_what_is_no_table_of_curves_says_why(read, save, text, cause):
    reading = read(save("t.csv", text))
    assert not reading.curves and cause in reading.skipped[0].cause


def test_spellings_of_a_landmark_are_one_unless_a_curve_has_both(save):
    text = "curve,landmark,x,y\na,TIP.,1,1\nb,tip,2,2\nc,tip,3,3\nc,N,4,4\nc,n,5,5\nc,base,,\n"
    table = read_landmarks(save("l.csv", text))
    assert [list(placed) for placed in table.values()] == [["tip"], ["tip"], ["tip", "N", "n"]]


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_landmarks, "curve,landmark,x,y\na,t,1,2\na,t,1,3\n", "line 3 places landmark t"),
        (read_landmarks, "curve,landmark,x,y\na,t,1,two\n", "line 2 has no finite"),
        (read_landmarks, "x,y\n1,2\n", "needs the columns"),
        (read_covariates, "id,age\na,1\na,2\n", "line 3 gives a a second"),
        (read_covariates, "id\na\n", "needs a header"),
    ],
)
def test_bad_landmarks_and_covariates(save, reader, text, cause):
    with pytest.raises(InputError, match=f"t.csv: {cause}"):
        reader(save("t.csv", text))


def test_ids_match_across_case_and_suffix_but_not_across_zeros():
    matches = match_ids(["HIP1", "hip2.dcm", "007", "A"], ["hip1", "hip2", "7", "a", "A"])
    assert matches == {"HIP1": "hip1", "hip2.dcm": "hip2", "A": "A"}


def long_table(header, row, curves="ab"):
    """`row` is a template for point k of curve c, which is row n of the table."""
    points = [(0.5, 0), (1, 2.5), (3, 4), (6, 3)]
    rows = (
        row.format(c=c, k=k, n=4 * j + k, x=x + j, y=y)
        for j, c in enumerate(curves)
        for k, (x, y) in enumerate(points, 1)
    )
    return "\n".join([header, *rows, ""])


def sizes(reading):
    assert not reading.skipped
    return {curve.name: len(curve.points) for curve in reading.curves}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("# id y x", "{c} {y} {x}"),  # numpy.savetxt
        ('"id" "x" "y"', '"{n}" "{c}" {x} {y}'),  # R's write.table
        ("id,specimen,x,y", "{n},{c},{x},{y}"),
        ("specimen,id,x,y", "{c},{k},{x},{y}"),
        ("id,site,x,y", "{c},north,{x},{y}"),
    ],
)
def test_columns_as_other_programs_write_them(read, save, header, row):
    reading = read(save("t.txt", long_table(header, row)))
    assert sizes(reading) == {"a": 4, "b": 4} and not reading.questions
    assert reading.curves[1].points[1].tolist() == [2, 2.5]


@pytest.mark.parametrize(
    ("header", "row"),
    [("id,visit,x,y", "p,{c},{x},{y}"), ("id,visit,point,x,y", "p,{c},{k},{x},{y}")],
)
def test_two_visits_of_a_subject_are_never_joined_unasked(read, save, header, row):
    path = save("t.csv", long_table(header, row, "12"))
    (question,) = read(path).questions
    assert question.required and list(question.choices) == ["id,visit", "id"]
    assert sizes(read(path, ids="id,visit")) == {"p_1": 4, "p_2": 4}


def test_named_stretches_of_one_curve_can_be_joined(read, save):
    path = save("t.csv", long_table("id,region,x,y", "p,{c},{x},{y}"))
    assert sizes(read(path, ids="id")) == {"p": 8}
    numbered = read(save("u.csv", long_table("id,region,point,x,y", "p,{c},{n},{x},{y}")))
    assert sizes(numbered) == {"p": 8} and not numbered.questions


def test_a_curve_named_sum_keeps_its_last_point(read, save):
    path = save("t.csv", long_table("id,x,y", "{c},{x},{y}", ["Lee", "Sum"]))
    assert sizes(read(path)) == {"Lee": 4, "Sum": 4}


def test_a_row_past_the_limit_is_refused(read, save, monkeypatch):
    monkeypatch.setattr(sheet.limits, "ROW_CELLS", 50)
    assert "the limit is 50" in str(read(save("t.csv", "1," * 60)).skipped[0])


def test_a_landmark_table_with_no_rows_is_refused(read, save):
    curves = save("t.csv", long_table("id,x,y", "{c},{x},{y}"))
    with pytest.raises(InputError, match="places no landmark"):
        read(curves, landmarks=save("l.csv", "curve,landmark,x,y\n"))


def test_a_row_of_x_over_a_row_of_y_is_one_curve(read, save, arch):
    (curve,) = read(save("t.csv", joined([["X", *arch[:, 0]], ["Y", *arch[:, 1]]]))).curves
    assert curve.points.tolist() == arch.tolist()


@pytest.mark.parametrize("text", ['"id" "age"\n"1" "a" 50\n"2" "b" 60\n', "# id age\na 50\nb 60\n"])
def test_covariates_as_r_and_numpy_write_them(save, text):
    assert read_covariates(save("c.txt", text)).numbers("age") == {"a": 50, "b": 60}
