"""Accuracy, robustness and speed of automatic tracing.

    python benchmarks/search.py [SET ...] [--films N ...] [--validate] [--only PART ...]

A SET holds train/ and test/, each with images/, and contours/ or landmarks.csv. It trains as
`aias build` does. With --validate, test/ is not read: the second half of train/ is held out. With
no SET it uses synthetic pelves. An outline's error is the symmetric mean distance from point to
curve, in % of its length, and a free point's is in pixels. What is not found is infinite.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw
from scipy import ndimage

from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Curve, Identity
from aias_app.curves.protocols import PROXIMAL_FEMUR
from aias_app.formats.pictures.images import read_image
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.weights import load_networks
from aias_app.imaging.autotrace.edges.correction import Correction
from aias_app.imaging.autotrace.marking import Example
from aias_app.imaging.autotrace.pyramid import Pyramid
from aias_app.imaging.autotrace.search import Fit, Search
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.imaging.autotrace.training import Learner
from aias_app.imaging.image import Image
from aias_app.imaging.synthetic.film import hip_film
from aias_app.study.build import build
from aias_app.study.tracing.outlines import as_specimen, pull
from aias_app.study.tracing.starter import learn_starter
from aias_app.threads import one_blas_thread

from common.markdown import table
from common.outlines import distance

PARTS = ("accuracy", "altered", "absent", "speed", "starter")
CLOSE = 0.3  # % of the length: about a millimetre on an adult's femur
ELSEWHERE = 5.0  # % of the length, from which an outline lies on something else

# An altered image, and the map from its pixels back to the original's.
Altered = tuple[Image, Callable[[Array], Array]]
Match = tuple[Configuration, Fit | None, dict[str, float]]  # with the error of each part


@dataclass(frozen=True, eq=False)
class Film:
    load: Callable[[], Image]
    specimens: Sequence[Configuration]


def read_films(folder: Path, closed: bool | None, structure: str | None = None) -> list[Film]:
    traced = folder / ("contours" if (folder / "contours").is_dir() else "landmarks.csv")
    contents = read_specimens([traced], ReadOptions(closed, images=(folder / "images",)))
    films: dict[Path, list[Configuration]] = {}
    for specimen in contents.specimens:
        curves = {structure: specimen.curves[structure]} if structure else specimen.curves
        films.setdefault(contents.images[specimen.name], []).append(
            replace(specimen, curves=curves)
        )
    return [Film(partial(read_image, path), own) for path, own in films.items()]


def synthetic_pelves(seeds: Iterable[int]) -> list[Film]:
    films = []
    for seed in seeds:
        film = hip_film(seed, (840, 1000), "pelvis")
        curves = (
            Curve(f"{seed}_{side}", points, mirrored=side == "left", identity=Identity(side=side))
            for side, points in film.outlines.items()
        )
        films.append(Film(lambda image=film.image: image, list(map(Configuration.of, curves))))
    return films


def learn(films: Sequence[Film], learner: Learner, modelled: bool = True) -> Searcher:
    """On the marks of a shape model; or without one, as in the window."""
    examples = []
    for film in films:
        extent = extent_of(film)
        examples += [Example(specimen, film, film.load, extent) for specimen in film.specimens]
    modelled &= len(examples) >= FEWEST_CURVES
    matchers = build([each.specimen for each in examples]).frozen.matchers if modelled else None
    return learner.learn(examples, matchers=matchers)


@cache
def extent_of(film: Film) -> object:
    return Pyramid(film.load()).extent


def find(searcher: Searcher, image: Image) -> list[Fit]:
    return Search(searcher, image, load_networks(print)).find()


def length_of(curve: Curve) -> float:
    return polyline.arc_lengths(curve.points, curve.closed)[-1]


def errors(specimen: Configuration, fit: Fit | None, rows: tuple[float, float]) -> dict[str, float]:
    found = dict.fromkeys([*specimen.curves, *["points"] * bool(specimen.points)], np.inf)
    if fit:
        for (name, curve), points in zip(
            specimen.curves.items(), fit.outlines.values(), strict=True
        ):
            error = 100 * distance(curve.points, points, curve.closed, rows) / length_of(curve)
            found[name] = error if error < ELSEWHERE else np.inf
        if gaps := [np.subtract(at, fit.free_points[name]) for name, at in specimen.points.items()]:
            found["points"] = np.hypot(*np.transpose(gaps)).mean()
    return found


def jaccard(true: Array, found: Array) -> float:
    low = np.vstack([true, found]).min(0)
    scale, masks = 1000 / (np.vstack([true, found]) - low).max(), []
    for ring in (true, found):
        masks.append(Pillow.new("1", (1001, 1001)))
        ImageDraw.Draw(masks[-1]).polygon(((ring - low) * scale).ravel().tolist(), 1)
    first, second = map(np.asarray, masks)
    return (first & second).sum() / (first | second).sum()


def matches(
    searcher: Searcher, films: Iterable[Film], alter: Callable[[Image, Film], Altered] | None = None
) -> tuple[list[Match], int]:
    """Each specimen with the fit that is nearest to it, and how many fits match nothing."""
    found, phantoms = [], 0
    for film in films:
        image, back = alter(film.load(), film) if alter else (film.load(), lambda points: points)
        fits = [replace(fit, marks=back(fit.marks)) for fit in find(searcher, image)]
        rows = (-np.inf, np.inf)
        if alter is cropped:
            rows = tuple(back(np.array([[0, 0], [0, len(image.pixels) - 1.0]]))[:, 1])
        for specimen in film.specimens:
            tried = ((specimen, fit, errors(specimen, fit, rows)) for fit in [None, *fits])
            found.append(min(tried, key=lambda each: np.median(list(each[2].values()))))
        phantoms += len(set(fits) - {fit for _, fit, _ in found})
    return found, phantoms


def cell(values: Sequence[float]) -> str:
    median, high = np.quantile(values, [0.5, 0.9], method="higher")
    missed = int(np.isinf(values).sum())
    return f"{median:.3f} / {high:.3f}" + f" ({missed} of {len(values)} not found)" * bool(missed)


def accuracy(searcher: Searcher, films: Sequence[Film]) -> Iterator[Sequence[str]]:
    found, phantoms = matches(searcher, films)
    for part in found[0][2]:
        values = np.array([own[part] for *_, own in found])
        if part == "points":
            figure = f"mean {values.mean():.2f} px"
        elif found[0][0].curves[part].closed:
            overlaps = [
                jaccard(s.curves[part].points, f.outlines[part]) if f else 0 for s, f, _ in found
            ]
            figure = f"Jaccard {np.mean(overlaps):.3f}"
        else:
            figure = f"{np.mean(values < CLOSE):.0%} close"
        yield part, cell(values), figure
        if part != "points":
            lengths = [length_of(specimen.curves[part]) for specimen, *_ in found]
            pixels = np.quantile(values * lengths / 100, [0.5, 0.9])
            yield "", "{:.2f} / {:.2f} px".format(*pixels), ""
    yield "phantoms", "", str(phantoms)
    table_of = np.array([list(own.values()) for *_, own in found])
    worst = np.argsort(-(table_of / np.median(table_of, 0)).mean(1))[: round(len(found) / 10)]
    queue = np.argsort([fit.confidence if fit else 0 for _, fit, _ in found])
    caught = np.isin(worst, queue[: round(len(found) / 4)]).sum()
    yield "worst tenth in the queue's first quarter", "", f"{caught} of {len(worst)}"


def greys(change: Callable[[Array], Array]) -> Callable[[Image, Film], Altered]:
    return lambda image, _: (Image(change(image.pixels.astype(float))), lambda points: points)


def noisy(pixels: Array) -> Array:
    return pixels + np.random.default_rng(0).normal(0, 0.1 * pixels.std(), pixels.shape)


def resized(x: float, y: float, image: Image, _: Film) -> Altered:
    old = Pillow.fromarray(image.pixels.astype(np.float32))
    new = old.resize((round(old.width * x), round(old.height * y)), Pillow.Resampling.BICUBIC)
    scale = np.divide(old.size, new.size)
    return Image(np.asarray(new), aspect=x / y), lambda points: (points + 0.5) * scale - 0.5


def turned(degrees: float, image: Image, _: Film) -> Altered:
    pixels = image.pixels.astype(np.float32)
    old = Pillow.fromarray(pixels)
    new = old.rotate(degrees, Pillow.Resampling.BICUBIC, True, fillcolor=float(pixels.min()))
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    middles = np.divide([new.size, old.size], 2) - 0.5
    turn = np.array([[cos, sin], [-sin, cos]])
    return Image(np.asarray(new)), lambda points: (points - middles[0]) @ turn + middles[1]


def cropped(image: Image, film: Film) -> Altered:
    """Without a fifth of the outline's height: at its ends if it is open, else at its bottom."""
    curve = next(iter(film.specimens[0].curves.values()))
    top, bottom = curve.points[:, 1].min(), curve.points[:, 1].max()
    if not curve.closed and curve.points[0, 1] < (top + bottom) / 2:
        first = round(top + (bottom - top) / 5)
        return Image(image.pixels[first:]), lambda found: found + np.array([0, first])
    return Image(image.pixels[: round(bottom - (bottom - top) / 5)]), lambda found: found


ALTERATIONS = {
    "Unaltered": None,
    "Inverted": greys(np.negative),
    "Gamma 2.2": greys(lambda pixels: (pixels - pixels.min()) ** 2.2),
    "Noise, 10% of the image's SD": greys(noisy),
    "Half the resolution": partial(resized, 0.5, 0.5),
    "Three times the resolution": partial(resized, 3, 3),
    "Pixels 1.5 times as high as wide": partial(resized, 1.5, 1),
    "Turned 40°": partial(turned, 40),
    "Turned 180°": partial(turned, 180),
    "A fifth off the image": cropped,
}


def first_part(found: Sequence[Match], phantoms: int) -> str:
    text = cell([next(iter(own.values())) for *_, own in found])
    return text + f" ({phantoms} elsewhere)" * bool(phantoms)


def false_finds(searcher: Searcher, others: Iterable[Film]) -> str:
    noise = np.random.default_rng(0).normal(size=(300, 300))
    images = [film.load() for film in others]
    images += [Image(ndimage.gaussian_filter(noise, width)) for width in (1, 6)]
    return f"{sum(bool(find(searcher, each)) for each in images)} of {len(images)}"


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def speed(training: Sequence[Film], testing: Sequence[Film]) -> Iterator[Sequence[str]]:
    learner, first = Learner(load_networks(print)), training[:20]
    start, searcher = time.process_time(), learn(first, learner, False)
    yield f"Training on {len(first)} films", f"{time.process_time() - start:.1f}"
    more = [*first, testing[-1]]
    yield "Learning one more", f"{seconds(lambda: learn(more, learner, False)):.1f}"
    each = [seconds(lambda film=film: find(searcher, film.load())) for film in testing[:9]]
    yield "Reading and searching a film", f"{np.median(each):.2f}"
    image = testing[0].load()
    for name, outline in list(as_specimen(find(searcher, image)[0]).outlines.items())[:1]:
        correction = Correction(searcher.edges[name], Pyramid(image), outline.whole)
        drag = partial(pull, outline, correction, 3, tuple(outline.handles[3] + 10))
        yield "Refit after a drag", f"{np.median([seconds(drag) for _ in range(11)]):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET")
    parser.add_argument("--closed", nargs="+", default=[], metavar="NAME", help="of these sets")
    parser.add_argument("--films", nargs="+", type=int, default=[None], help="the first, to train")
    parser.add_argument("--tested", type=int, metavar="N", help="only the first N test films")
    parser.add_argument("--structure", help="train and test on this one alone")
    parser.add_argument("--validate", action="store_true")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS[:-1])
    args = parser.parse_args()
    sets = {}
    for folder in args.sets:
        how = folder.name in args.closed or None, args.structure
        films = read_films(folder / "train", *how)
        halves = films[: len(films) // 2], films[len(films) // 2 :]
        sets[folder.name] = halves if args.validate else (films, read_films(folder / "test", *how))
    sets = sets or {"synthetic": (synthetic_pelves(range(10)), synthetic_pelves(range(10, 20)))}
    title = "Median / 90th percentile"
    for name, (films, every) in sets.items():
        testing, learner = every[: args.tested], Learner(load_networks(print))
        for count in args.films:
            training = films[:count]
            print(f"{name}, from {len(training)} films\n")
            searcher = cache(partial(learn, training, learner))
            if "accuracy" in args.only:
                table(["Part", title, ""], accuracy(searcher(), testing))
            if "altered" in args.only and training[0].specimens[0].curves:
                found = ((text, matches(searcher(), testing, a)) for text, a in ALTERATIONS.items())
                table(["Image", title], ((text, first_part(*each)) for text, each in found))
            if "absent" in args.only:
                others = (film for other in sets if other != name for film in sets[other][1][:1])
                table(["Found in images without it"], [[false_finds(searcher(), others)]])
        if "speed" in args.only:
            table(["On one core", "CPU seconds"], speed(films, testing))
        if "starter" in args.only:
            starter = learn_starter(PROXIMAL_FEMUR, load_networks(print))
            table([f"The starter: {title.lower()}"], [[first_part(*matches(starter, testing))]])


if __name__ == "__main__":
    with one_blas_thread():
        main()
