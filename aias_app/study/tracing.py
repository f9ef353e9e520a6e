"""Train the image search, and run it over image files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aias_app.curves import polyline, spline
from aias_app.curves.curve import Curve, Side
from aias_app.curves.protocol import SOLE
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.model_file import load_model
from aias_app.formats.pictures.images import read_image, readable_header
from aias_app.imaging.asm.search import Fit, Search
from aias_app.imaging.asm.searcher import Searcher
from aias_app.imaging.asm.training import Example, train
from aias_app.progress import Progress, unreported
from aias_app.study.editing.automatic import FEWEST_TRACED, teachers
from aias_app.study.parallel import on_all_cores
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import listed

_WORTH_ALL_CORES = 12  # images
_TOLERANCE = 1.2e-3  # of its length: how closely an outline's spline follows its fit


@dataclass(frozen=True, eq=False)
class Traced:
    """What was found in one image: the most confident fit first, and none if it has no outline."""

    path: Path
    fits: Sequence[Fit] = ()
    error: str = ""  # why it could not be searched, with the file's name


def learn(
    curves: Sequence[Curve],
    images: Mapping[str, Path],
    sides: Mapping[str, Side | None] | None = None,
    progress: Progress = unreported,
) -> Searcher:
    """From those curves that have a readable image. Images and sides go by the curve's name."""
    examples, without, outside = [], [], []
    for curve in curves:
        if not (header := readable_header(images.get(curve.name))):
            without.append(curve.name)
        elif ((curve.points > -1) & (curve.points < header.size)).all(1).mean() < 0.5:
            outside.append(curve.name)
        else:
            load = partial(read_image, images[curve.name])
            examples.append(Example(curve, load, (sides or {}).get(curve.name), header.aspect))
    if outside:
        raise InputError(
            f"curves must be in their image's pixels, but {listed(outside)} lie off it"
        )
    if len(examples) < FEWEST_TRACED:
        why = f" (no image could be read for {listed(without)})" if without else ""
        wanted = f"{FEWEST_TRACED} or more outlines on images, not {len(examples)}"
        raise InputError(f"the image search learns from {wanted}{why}")
    return train(examples, progress)


def learn_from(study: Study, progress: Progress = unreported) -> Searcher:
    first = study.protocol.parts[0]
    traced = [each for each in teachers(study) if not each.outlines[first].defect]
    curves = [Curve(s.id, s.outlines[first].points, s.outlines[first].closed) for s in traced]
    images = {each.id: film.path for each in traced if (film := study.film_of(each))}
    return learn(curves, images, {each.id: each.side for each in traced}, progress)


def load_searcher(path: Path) -> Searcher:
    appearance = load_model(path).appearance
    with files.naming(path):
        if not appearance:
            raise InputError("cannot search images, as it was built without any (see --images)")
        return Searcher.from_arrays(appearance)


def trace(searcher: Searcher, paths: Sequence[Path]) -> Iterator[Traced]:
    """Search each image, in order. One that cannot be read does not stop the rest."""
    return on_all_cores(partial(_trace, searcher), paths, _WORTH_ALL_CORES, each=3)


def as_specimen(fit: Fit, closed: bool) -> Specimen:
    """With few handles, and as yet no ID or film."""
    tolerance = _TOLERANCE * polyline.arc_lengths(fit.points, closed)[-1]
    outline = Outline(spline.handles_for(fit.points, closed, tolerance), True, closed)
    found = Reading({SOLE: outline}, status="to review", automatic=True, confidence=fit.confidence)
    return Specimen("", (found,), side=fit.side)


def _trace(searcher: Searcher, path: Path) -> Traced:
    try:
        return Traced(path, Search(searcher, read_image(path)).find())
    except InputError as error:
        return Traced(path, error=str(error))
    except MemoryError:
        return Traced(path, error=f"{path}: there is not enough memory to search it")
