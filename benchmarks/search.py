"""Accuracy, robustness and speed of the image search.

    python benchmarks/search.py [SET ...] [--closed NAME ...] [--validate] [--only PART ...]

A SET holds train/ and test/, each with images/ and contours/ paired by name. With --validate,
test/ is not read: every third image of train/ is held out in turn. Settings are chosen that way.
Synthetic hip films and photographs need no folder. Errors are the symmetric mean distance from
point to curve, in pixels of the unaltered image; an outline that is not found counts as infinite.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from scipy import ndimage

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Curve
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.pictures.images import read_image
from aias_app.formats.reading import read_curves
from aias_app.formats.records import ReadOptions
from aias_app.imaging.asm.search import Fit, Search
from aias_app.imaging.asm.searcher import Searcher
from aias_app.imaging.asm.training import Example, train
from aias_app.imaging.image import Image
from aias_app.imaging.synthetic.film import hip_film
from aias_app.imaging.synthetic.photo import photo
from aias_app.threads import one_blas_thread

from common.markdown import table
from common.outlines import distance
from common.timing import timed

PARTS = ("accuracy", "few", "altered", "absent", "refit", "speed")
DRAWS = 3  # of each small training set
VIEWS = ("right", "left", "right", "left", "pelvis")


@dataclass(frozen=True)
class Case:
    image: Image
    curves: Sequence[Curve]


@dataclass(frozen=True)
class Split:
    training: Sequence[Case]
    testing: Sequence[Case]
    searcher: Searcher


# An altered image, and the map from its pixels back to the original's.
Altered = tuple[Image, Callable[[Array], Array]]


def learn(cases: Iterable[Case]) -> Searcher:
    return train([Example(c, lambda case=case: case.image) for case in cases for c in case.curves])


def read_cases(folder: Path, closed: bool) -> list[Case]:
    contents = read_curves([folder / "contours"], ReadOptions(closed, images=(folder / "images",)))
    return [Case(read_image(contents.images[curve.name]), [curve]) for curve in contents.curves]


def film_case(seed: int, view: str, shape: tuple[int, int] | None = None) -> Case:
    film = hip_film(seed, shape or ((840, 1000) if view == "pelvis" else (800, 640)), view)
    return Case(film.image, [Curve(f"{seed} {side}", p) for side, p in film.outlines.items()])


def load_sets(args: argparse.Namespace) -> dict[str, list[Split]]:
    pairs = {}
    for folder in args.sets:
        cases = read_cases(folder / "train", folder.name in args.closed)
        if args.validate:
            rest = [[case for k, case in enumerate(cases) if k % 3 != fold] for fold in range(3)]
            pairs[folder.name] = [(rest[fold], cases[fold::3]) for fold in range(3)]
        else:
            pairs[folder.name] = [(cases, read_cases(folder / "test", folder.name in args.closed))]
    seed = 100 if args.validate else 200
    films = [film_case(seed + k, view) for k, view in enumerate(VIEWS * 4)]
    pairs["synthetic hips"] = [(films[:10], films[10:])]
    for kind in ("hands", "leaves", "fish"):
        photos = [photo(curve, seed + k) for k, curve in enumerate(KINDS[kind](40, seed))]
        cases = [Case(image, [curve]) for image, curve in photos]
        pairs[f"synthetic {kind}"] = [(cases[:20], cases[20:])]
    return {name: [Split(a, b, learn(a)) for a, b in each] for name, each in pairs.items()}


def error(curve: Curve, found: Array, rows: tuple[float, float] = (-np.inf, np.inf)) -> float:
    return distance(curve.points, found, curve.closed, rows)


def errors(searcher: Searcher, case: Case, alter: Callable[[Case], Altered]) -> list[float]:
    image, back = alter(case)
    found = [back(fit.points) for fit in Search(searcher, image).find()][: len(case.curves)]
    rows = (-np.inf, np.inf)
    if alter is cropped:
        rows = tuple(back(np.array([[0, 0], [0, len(image.pixels) - 1.0]]))[:, 1])
    return [min((error(c, points, rows) for points in found), default=np.inf) for c in case.curves]


def unaltered(case: Case) -> Altered:
    return case.image, lambda points: points


def inverted(case: Case) -> Altered:
    return Image(-case.image.pixels.astype(float)), lambda points: points


def darker(case: Case) -> Altered:
    pixels = case.image.pixels.astype(float)
    return Image((pixels - pixels.min()) ** 2.2), lambda points: points


def noisy(case: Case) -> Altered:
    pixels = case.image.pixels
    noise = np.random.default_rng(0).normal(0, 0.1 * pixels.std(), pixels.shape)
    return Image(pixels + noise), lambda points: points


def resized(x: float, y: float) -> Callable[[Case], Altered]:
    def alter(case: Case) -> Altered:
        old = Pillow.fromarray(case.image.pixels.astype(np.float32))
        new = old.resize((round(old.width * x), round(old.height * y)), Pillow.Resampling.BICUBIC)
        scale = np.divide(old.size, new.size)
        return Image(np.asarray(new), aspect=x / y), lambda points: (points + 0.5) * scale - 0.5

    return alter


def turned(degrees: float) -> Callable[[Case], Altered]:
    def alter(case: Case) -> Altered:
        pixels = case.image.pixels.astype(np.float32)
        old = Pillow.fromarray(pixels)
        new = old.rotate(degrees, Pillow.Resampling.BICUBIC, True, fillcolor=float(pixels.min()))
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        middles = np.divide([new.size, old.size], 2) - 0.5
        turn = np.array([[cos, sin], [-sin, cos]])
        return Image(np.asarray(new)), lambda points: (points - middles[0]) @ turn + middles[1]

    return alter


def cropped(case: Case) -> Altered:
    """Without a fifth of the outline's height: at its ends if it is open, else at its bottom."""
    points = case.curves[0].points
    top, bottom = points[:, 1].min(), points[:, 1].max()
    if not case.curves[0].closed and points[0, 1] < (top + bottom) / 2:
        first = round(top + (bottom - top) / 5)
        return Image(case.image.pixels[first:]), lambda found: found + np.array([0, first])
    return Image(case.image.pixels[: round(bottom - (bottom - top) / 5)]), lambda found: found


ALTERATIONS = {
    "Inverted": inverted,
    "Gamma 2.2": darker,
    "Noise, 10% of the image's SD": noisy,
    "Half the resolution": resized(0.5, 0.5),
    "Three times the resolution": resized(3, 3),
    "Pixels 1.5 times as high as wide": resized(1.5, 1),
    "Turned 40°": turned(40),
    "Turned 180°": turned(180),
    "A fifth off the image": cropped,
}


def cell(values: Sequence[float]) -> str:
    median, high = np.quantile(values, [0.5, 0.9], method="higher")
    missed = int(np.isinf(values).sum())
    return f"{median:.2f} / {high:.2f}" + f" ({missed} of {len(values)} not found)" * bool(missed)


def pooled(splits: Sequence[Split], alter: Callable[[Case], Altered]) -> list[float]:
    return [e for s in splits for case in s.testing for e in errors(s.searcher, case, alter)]


def with_few(split: Split, count: int) -> list[float]:
    random, found = np.random.default_rng(count), []
    for _ in range(DRAWS):
        chosen = random.choice(len(split.training), min(count, len(split.training)), replace=False)
        searcher = learn(split.training[index] for index in chosen)
        found += pooled([replace(split, searcher=searcher)], unaltered)
    return found


def false_finds(name: str, sets: dict[str, list[Split]]) -> str:
    """On the other sets' images, on noise, and on what lies below the outline in its own images."""
    split, random = sets[name][0], np.random.default_rng(0)
    images = [c.image for other in sets if other != name for c in sets[other][0].testing[:2]]
    images += [Image(ndimage.gaussian_filter(random.normal(size=(300, 300)), w)) for w in (1, 6)]
    for case in split.testing[:8]:
        below = round(max(curve.points[:, 1].max() for curve in case.curves)) + 2
        images += [Image(case.image.pixels[below:])] * (len(case.image.pixels) - below > 64)
    return f"{sum(bool(Search(split.searcher, each).find()) for each in images)} of {len(images)}"


def drag_worst(search: Search, fit: Fit, curve: Curve, placed: list[Array]) -> Fit:
    """Pin the point farthest from the true outline onto it, keeping those `placed` before."""
    positions, gaps = polyline.project(curve.points, fit.points, curve.closed)
    grabbed = [*placed, fit.points[gaps.argmax()]]
    placed.append(polyline.points_at(curve.points, positions[gaps.argmax()], curve.closed))
    fit = search.adopt(fit.points)
    marks = np.linalg.norm(np.array(grabbed)[:, None] - fit.marks, axis=2).argmin(1)
    return search.refit(fit, dict(zip(marks.tolist(), map(tuple, placed), strict=True)))


def after_drags(splits: Sequence[Split], drags: int) -> list[float]:
    found = []
    for split in splits:
        for case in split.testing:
            search, placed = Search(split.searcher, case.image), []
            for fit in search.find()[:1]:
                curve = min(case.curves, key=lambda curve: error(curve, fit.points))
                for _ in range(drags):
                    fit = drag_worst(search, fit, curve, placed)
                found.append(error(curve, fit.points))
    return found


def seconds(work: Callable[[], object], repeats: int = 5) -> str:
    return f"{np.median([timed(work) for _ in range(repeats)]):.3f}"


def speed(sets: dict[str, list[Split]]) -> Iterable[Sequence[str]]:
    for name, (split, *_) in sets.items():
        yield (
            f"Training on {len(split.training)} {name}",
            seconds(lambda s=split: learn(s.training), 1),
        )
    searcher = sets["synthetic hips"][0].searcher
    hip, pelvis = film_case(1, "left", (3000, 2500)), film_case(2, "pelvis", (2500, 3000))
    empty = Image(np.random.default_rng(0).integers(0, 4096, (3000, 2500), np.uint16))
    for title, image, count in (
        ("one hip", hip.image, 1),
        ("a pelvis", pelvis.image, 2),
        ("one hip, turned 90°", Image(np.rot90(hip.image.pixels)), 1),
        ("no bone", empty, 0),
    ):
        assert len(Search(searcher, image).find()) == count, title
        yield (
            f"Search of 3000×2500: {title}",
            seconds(lambda i=image: Search(searcher, i).find(), 3),
        )
    search = Search(searcher, hip.image)
    fit = search.find()[0]
    pins = {100: tuple(fit.marks[100] + 15)}
    yield "Refit after a drag, on 3000×2500", seconds(lambda: search.refit(fit, pins), 21)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET")
    parser.add_argument(
        "--closed", nargs="+", default=[], metavar="NAME", help="sets of closed curves"
    )
    parser.add_argument("--validate", action="store_true")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    sets = load_sets(args)
    main_sets = {name: sets[name] for name in [*(f.name for f in args.sets), "synthetic hips"]}
    title = "Median / 90th percentile, px"
    if "accuracy" in args.only:
        rows = ((n, str(len(s[0].training)), cell(pooled(s, unaltered))) for n, s in sets.items())
        table(["Set", "Training images", title], rows)
    if "few" in args.only:
        given = [sets[folder.name][0] for folder in args.sets]
        rows = (
            (f"{n} training images", *(cell(with_few(s, n)) for s in given)) for n in (5, 10, 20)
        )
        table([title, *(folder.name for folder in args.sets)], rows)
    if "altered" in args.only:
        rows = (
            (text, *(cell(pooled(splits[:1], alter)) for splits in main_sets.values()))
            for text, alter in ALTERATIONS.items()
        )
        table([title, *main_sets], rows)
    if "refit" in args.only:
        rows = ((str(n), *(cell(after_drags(s, n)) for s in main_sets.values())) for n in (0, 1, 3))
        table(["Worst points dragged onto the true outline", *main_sets], rows)
    if "absent" in args.only:
        table(["Model", "Found in images without it"], ((n, false_finds(n, sets)) for n in sets))
    if "speed" in args.only:
        table(["On one core", "Seconds"], speed(main_sets))


if __name__ == "__main__":
    with one_blas_thread():
        main()
