"""Each command, and each format."""

import sys
import zipfile

import numpy as np
from installed import PATIENCE, App, until, workers
from joblib import cpu_count
from scipy.spatial import KDTree

from aias_app.curves import polyline
from aias_app.formats.writing import WRITERS
from aias_app.report.export import FORMATS

FEMURS = 32


def model(app: App) -> None:
    """build, score and measure"""
    app.run("build femurs/curves --out model")
    app.run("score model/model.aiasmodel femurs/curves --out scored")
    app.run("measure femurs/curves --out measured")
    built, scored = (
        [float(row["mode_1"]) for row in app.table(f"{name}/scores.csv")]
        for name in ("model", "scored")
    )
    assert len(built) == FEMURS and np.corrcoef(built, scored)[0, 1] > 0.99
    assert all(
        30 < float(row["head_diameter"]) < 70 for row in app.table("measured/measurements.csv")
    )


def comparison(app: App) -> None:
    """compare, with the report and each kind of figure"""
    for kind in FORMATS:
        app.run(
            f"compare femurs/curves --method aias --method arc-length --figures {kind} --no-strict"
        )
        assert (app.folder / f"aias-out/figures/figure-1.{kind}").stat().st_size > 100
    assert len(app.table("aias-out/comparison.csv")) == 2
    assert "image/svg+xml" in (app.folder / "aias-out/report.html").read_text("utf-8")


def formats(app: App) -> None:
    """write and read each format of curves"""
    for kind in WRITERS:
        app.run(f"convert femurs/curves --to {kind} --out as/{kind}")
        app.run(f"convert as/{kind} --to table --out back/{kind}")
        assert len({row["curve"] for row in app.table(f"back/{kind}/curves.csv")}) == FEMURS, kind
    for path in [*app.folder.glob("arrays/*"), *app.folder.glob("masks/*")]:
        app.run(f"convert {path.relative_to(app.folder)} --to table --out back/{path.stem}")
        assert len(app.table(f"back/{path.stem}/curves.csv")) > 50, path.name


def batch(app: App) -> None:
    """learn from compressed DICOMs, and fit each kind of image on all cores"""
    app.run("build outlines --images traced --out searcher")
    with app.started("fit", "searcher/model.aiasmodel", "films", "--out", "fitted") as process:
        if sys.platform == "linux":
            until(lambda: workers(process) == min(cpu_count(), 4), "a worker on each core")
        assert process.wait(PATIENCE) == 0
    truth = np.loadtxt(app.folder / "truth/hip.csv", delimiter=",", skiprows=1)
    outline = KDTree(polyline.resample(truth, 5000, False))
    for film in app.folder.glob("films/*"):
        found = np.loadtxt(
            app.folder / f"fitted/contours/{film.stem}.csv", delimiter=",", skiprows=1
        )
        assert np.median(outline.query(found)[0]) < 3, film.name  # pixels


def study(app: App) -> None:
    """results with a test of groups, as Excel and a report; agreement"""
    names = sorted(path.stem for path in app.folder.glob("femurs/curves/*"))
    rows = [f"{name},{'north' if row % 2 else 'south'}" for row, name in enumerate(names)]
    (app.folder / "sites.csv").write_text("\n".join(["curve,site", *rows]))
    app.run("results femurs/curves --covariates sites.csv --by site --excel --out study")
    assert zipfile.is_zipfile(app.folder / "study/table.xlsx")
    assert "north" in (app.folder / "study/report.html").read_text("utf-8")
    app.run("agree femurs/curves back/tps/curves.csv --out agreed")
    assert all(float(row["icc"]) > 0.99 for row in app.table("agreed/agreement.csv"))


STEPS = (model, comparison, formats, study, batch)
