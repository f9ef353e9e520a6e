"""Every command and API call, at a usual size and at ten times that, on synthetic data.

python benchmarks/interfaces.py
"""

import tempfile
from contextlib import chdir
from pathlib import Path

import PIL.Image

import aias_app as aias
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.tables import write_points
from aias_app.imaging.synthetic.film import hip_film

from common.markdown import table
from common.timing import timed, timed_command

CURVES, FILMS = 40, 6
COMMANDS = [
    "build curves --out model",
    "build curves --free-ends --mirror",
    "score model/model.aiasmodel curves --out scored",
    "compare curves",
    "measure curves",
    "results curves --by size",
    "agree curves curves",
    "convert curves --to tps",
    "build traced --images films --out search",
    "fit search/model.aiasmodel films",
]
CALLS = [
    "curves = aias.read_curves('curves')",
    "aias.mirror(curves)",
    "result = aias.build(curves)",
    "aias.save_model('m', result.frozen)",
    "aias.load_model('m').score(curves)",
    "aias.contrast(result, sites(result.names))",
    "comparison = aias.compare(curves)",
    "aias.write_report('r.html', comparison)",
    "[aias.measure(curve) for curve in curves]",
    "aias.agree(curves, curves)",
    "search = aias.train_search(traced, films)",
    "aias.find_outlines(search, 'films')",
]


def sites(names):
    return aias.Variable.of("Site", {name: "ab"[k % 2] for k, name in enumerate(names)}, names)


def write_inputs(scale):
    for k, curve in enumerate(KINDS["femurs"](CURVES * scale, 77)):
        write_points(Path(f"curves/{k}.csv"), curve.points)
    Path("films").mkdir()
    for k in range(FILMS * scale):
        film = hip_film(500 + k, (520, 400))
        PIL.Image.fromarray(film.image.pixels).save(f"films/{k}.png")
        write_points(Path(f"traced/{k}.csv"), film.outlines["right"])


def measure(scale):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(scale)
        seconds = [timed_command(*line.split()) for line in COMMANDS]
        films = {path.stem: path for path in Path("films").iterdir()}
        names = {"aias": aias, "sites": sites, "traced": aias.read_curves("traced"), "films": films}
        return seconds + [timed(exec, call, names) for call in CALLS]


if __name__ == "__main__":
    for name in aias.__all__:  # imports count for the commands, and not for the calls
        getattr(aias, name)
    titles = [f"aias {line.split(' --out')[0]}" for line in COMMANDS]
    titles += [call.split(" = ")[-1] for call in CALLS]
    rows = (
        (f"`{title}`", f"{usual:.3f}", f"{large:.3f}", f"{large / usual:.1f}")
        for title, usual, large in zip(titles, measure(1), measure(10), strict=True)
    )
    sizes = (f"{CURVES * scale} curves, {FILMS * scale} films" for scale in (1, 10))
    table(["Seconds", *sizes, "Ratio"], rows)
