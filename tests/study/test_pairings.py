from dataclasses import replace

import numpy as np
import pytest

import aias_app as aias
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve
from aias_app.curves.synthetic.femur import femurs
from aias_app.report.agreement import section, summary
from aias_app.report.study_report import write_study_report
from aias_app.study.editing import edits, review, tracings
from aias_app.study.readers.pairings import let_count, of_study, pairings
from aias_app.study.results.columns import origin
from aias_app.study.results.table import StudyTable
from aias_app.study.state.covariates import Holder
from aias_app.study.state.reading import Signature
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

from making import found

TURN = np.linspace(0, 2 * np.pi, 200, endpoint=False)


def ring(name, radius, bulge=0.0, **values):
    reach = radius + bulge * np.maximum(np.cos(TURN), 0) ** 8
    points = np.c_[np.cos(TURN), np.sin(TURN)] * reach[:, None]
    return Curve(name, points, True, keep_start=True, **values)


def test_every_two_independent_readings_are_paired():
    def read(k):
        specimen = found(f"hip{k}", ring("", 10).points).revised(Signature("A"), status="checked")
        own = specimen.reading
        specimen = specimen.revised(Signature("C"), points={"p": (0, 0)})  # corrects A's
        more = replace(own, reader="B"), own, replace(own, reader="D", status="to do")
        return replace(specimen, readings=(*specimen.readings, *more))

    study = edits.add_specimens(Study(), map(read, range(4)))
    study = edits.update_specimens(study, "hip3", absence="excluded")
    assert {
        each.readers: (len(each.readings), each.readings["hip0"]) for each in pairings(study)
    } == {
        ("A", "B"): (3, (1, 3)),
        ("A", "A, repeat"): (3, (1, 4)),
        ("A, repeat", "B"): (3, (4, 3)),
        ("Automatic", "A"): (3, (0, 1)),
        ("Automatic", "B"): (3, (0, 3)),
        ("Automatic", "A, repeat"): (3, (0, 4)),
    }
    accepted = let_count(study, "hip0", 0, Signature("A"))
    assert accepted.admits(accepted.specimens["hip0"]) and pairings(accepted) == pairings(study)


def test_distances_are_point_to_curve_in_the_unit_that_most_have():
    mm = {"spacing": (0.5, 0.5), "unit": "mm"}
    first, second = (
        [ring(f"r{k}", 20 + k + more, k, **(mm if k else {})) for k in range(6)] for more in (0, 2)
    )
    agreement = aias.agree(first, second[::-1])
    [distance] = agreement.distances
    assert (distance.count, agreement.gaps.unit) == (5, "mm")
    assert distance.mean.value == pytest.approx(1, abs=0.03)
    assert agreement.figures["size"].bias.value == pytest.approx(1, abs=0.03)
    assert agreement.notes == ["Lengths leave out 1 specimen not in mm in both readings."]


def test_the_map_shows_where_tracings_differ_and_the_worst_comes_first():
    first = [ring(f"r{k}", 20, 4 + k / 10) for k in range(5)]
    agreement = aias.agree(first, [ring(f"r{k}", 20, 5 + k) for k in range(5)])
    along, reach = agreement.gaps.at_marks.mean(0), np.hypot(*agreement.gaps.mean_shape.T)
    assert along[reach.argmax()] == pytest.approx(2.8, abs=0.1) and np.median(along) < 0.01
    assert [name for name, _ in agreement.worst_first()] == ["r4", "r3", "r2", "r1", "r0"]


def test_a_point_that_one_reader_lacks_counts_for_the_others_alone():
    places = np.random.default_rng(0).normal([(0, 0), (9, 0), (9, 9), (0, 9)], size=(6, 4, 2))
    first, second = (
        [
            Configuration(f"s{k}", {}, dict(zip("abcd", own + shift, strict=True)))
            for k, own in enumerate(places)
        ]
        for shift in ((0, 0), (3, 4))
    )
    del second[0].points["d"]
    agreement = aias.agree(first, second)
    assert [(each.count, each.mean.value) for each in agreement.distances] == [
        (n, pytest.approx(5)) for n in (6, 6, 6, 5)
    ]
    assert agreement.figures["d_y"].bias.value == pytest.approx(4)


def test_the_skulls_readers_agree_as_pingouin_has_it(shared):
    """The figures are ICC(A,1) of pingouin 0.7.0."""
    tables = (shared / "data/xrays/skull/test" / f"{n}.csv" for n in ("landmarks", "second_reader"))
    agreement = aias.agree(*map(aias.read_specimens, tables))
    for name, wanted in {
        "l1_x": (0.9909326, 0.9540306, 0.9966815),
        "l4_y": (0.9072749, 0.8219077, 0.9505569),
        "l10_x": (0.9176768, 0.8459208, 0.9554692),
    }.items():
        assert tuple(vars(agreement.figures[name].icc).values()) == pytest.approx(wanted, abs=1e-6)
    assert np.mean(agreement.gaps.by_part) == pytest.approx(5.84, abs=0.005)


def test_an_outline_accepted_as_it_was_is_not_counted_as_corrected():
    hips = [
        found(f"h{k}", ring("", 10, k + 1).points, closed=True, confidence=0.5) for k in range(4)
    ]
    study = tracings.reverse(edits.add_specimens(Study(), hips), "h0")
    study = review.set_status(study, study.specimens, "checked", Signature("A"))
    assert list(map(origin, study.specimens.values())) == ["corrected", *["automatic"] * 3]
    assert "3 were accepted unchanged" in summary(of_study(study)[0])


def test_without_a_shape_model_the_report_still_has_the_agreement_of_measurements(tmp_path):
    def read_twice(curve):
        specimen = Specimen.of(curve)
        larger = Specimen.of(replace(curve, points=1.01 * curve.points)).reading
        return replace(specimen, readings=(specimen.reading, replace(larger, reader="B")))

    curves = [replace(c, name=f"Smith{k}", landmarks={}) for k, c in enumerate(femurs(4, 1))]
    study = edits.add_specimens(Study(), [*map(read_twice, curves), Specimen.of(ring("Smith", 9))])
    table = StudyTable.of_study(study)
    assert not table.modelled and "Smith" in table.unmodelled
    sections = write_study_report(tmp_path / "report.html", table)
    [found] = [each for each in sections if each.title.startswith("Agreement")]
    titles = [row[0].text for row in found.tables[0].rows]
    assert "Neck-shaft angle" in titles
    assert set(titles) <= {each.label for each in table.figures}
    assert "Smith" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    [agreement] = of_study(table.study)
    head = next(each for each in agreement.measures if each.name == "head_diameter")
    assert head.second / head.first == pytest.approx([1.01] * 4, abs=1e-3)


def test_a_report_gives_no_figures_where_all_were_accepted_unchanged():
    hips = [found(f"h{k}", ring("", 10, k + 1).points, closed=True) for k in range(4)]
    study = edits.add_specimens(Study(), hips)
    study = review.set_status(study, study.specimens, "checked", Signature("A"))
    written = section(of_study(study)[0])
    assert not (written.tables or written.charts)


def test_agreement_goes_by_the_subjects_of_an_attached_table():
    hips = [found(f"h{k}", ring("", 10, k + 1).points, closed=True) for k in range(6)]
    study = edits.add_specimens(Study(), hips)
    study = review.set_status(study, study.specimens, "checked", Signature("A"))
    study = replace(
        study, covariates={"Subject": {Holder(f"h{k}"): f"p{k // 2}" for k in range(6)}}
    )
    assert summary(of_study(study)[0]).startswith("6 specimens of 3 subjects")
