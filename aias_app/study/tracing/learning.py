"""Train the image search on traced specimens, or take it from a model file."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import opposite
from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats import files, weights
from aias_app.formats.model_file import load_appearance
from aias_app.formats.pictures.images import Header, read_image, readable_header
from aias_app.imaging.autotrace.context.networks import Networks
from aias_app.imaging.autotrace.marking import Example
from aias_app.imaging.autotrace.pyramid import Extent
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.imaging.autotrace.stored import from_arrays
from aias_app.imaging.autotrace.training import Learner
from aias_app.model.frozen import FrozenModel
from aias_app.progress import Progress, unreported
from aias_app.study.editing.automatic import examples
from aias_app.study.editing.films import is_same
from aias_app.study.state.study import Study
from aias_app.study.tracing.starter import learn_starter
from aias_app.words import listed

Announce = Callable[[str], object]

_warn = logging.getLogger("aias_app").warning


def new_learner(announce: Announce = _warn) -> Learner:
    """Keep it to learn again from the same images, for it remembers what it saw in them."""
    try:
        return Learner(weights.load_networks(announce))
    except InputError as error:
        announce(
            f"Automatic tracing has no pretrained weights, as {error}. It learns from edges alone, "
            "which needs clear outlines and cannot place free points well."
        )
        return Learner(None)


def learn(
    learner: Learner,
    specimens: Sequence[Configuration],
    images: Mapping[str, Path],
    paired: bool = False,
    model: FrozenModel | None = None,
    progress: Progress = unreported,
) -> Searcher:
    """From those specimens that have a readable image, by name. Its marks are the `model`'s."""
    usable, without, outside = [], [], []
    for specimen in specimens:
        if not (header := readable_header(images.get(specimen.name))):
            without.append(specimen.name)
        elif not _lies_on(specimen, header):
            outside.append(specimen.name)
        else:
            usable.append(_example(specimen, images[specimen.name], header))
    if outside:
        raise InputError(
            f"curves must be in their image's pixels, but {listed(outside)} lie off it"
        )
    if not usable:
        why = f", but no image could be read for {listed(without)}" if without else ""
        raise InputError(f"the image search learns from outlines on images{why}")
    return learner.learn(usable, paired, model.matchers if model else None, progress)


def learn_from(
    learner: Learner,
    study: Study,
    model: FrozenModel | None = None,
    progress: Progress = unreported,
) -> Searcher:
    """From what a person has traced or accepted, in the order in which they did."""
    traced = sorted(examples(study), key=lambda each: each.reading.time)
    films = {each.id: film for each in traced if (film := study.film_of(each))}
    headers = {name: readable_header(film.path) for name, film in films.items()}
    images = {
        n: films[n].path for n, header in headers.items() if header and is_same(films[n], header)
    }
    specimens = [study.configuration(each, study.side) for each in traced]
    return learn(learner, specimens, images, study.protocol.paired, model, progress)


def begin_on(protocol: Protocol, announce: Announce, progress: Progress) -> Searcher:
    """The starter, which is of no use on edges alone."""
    try:
        networks = weights.load_networks(announce)
    except InputError as error:
        raise InputError(
            f"Trace one hip first. To begin without, AIAS needs pretrained weights, but {error}"
        ) from error
    return learn_starter(protocol, networks, progress)


def load_searcher(path: Path) -> Searcher:
    appearance = load_appearance(path)
    with files.naming(path):
        if not appearance:
            raise InputError("cannot search images, as it was built without any (see --images)")
        return from_arrays(appearance)


def networks_for(searcher: Searcher, announce: Announce = _warn) -> Networks | None:
    """Those that it was trained with, if any."""
    if not searcher.digests:
        return None
    try:
        networks = weights.load_networks(announce)
    except InputError as error:
        raise InputError(f"this model needs pretrained weights, but {error}") from error
    if networks.digests != searcher.digests:
        raise InputError("this model was trained with other pretrained weights: update AIAS")
    return networks


def _lies_on(specimen: Configuration, header: Header) -> bool:
    points = np.vstack([*(c.points for c in specimen.curves.values()), *specimen.points.values()])
    return ((points > -1) & (points < header.size)).all(1).mean() >= 0.5


def _example(specimen: Configuration, path: Path, header: Header) -> Example:
    """With the side that it appears to have."""
    if side := specimen.identity.side or header.laterality:
        seen = opposite(side) if header.mirrored else side  # type: ignore[arg-type]
        specimen = replace(specimen, identity=replace(specimen.identity, side=seen))  # type: ignore[arg-type]
    width, height = header.size
    extent = Extent(width, height * header.aspect, header.aspect)
    return Example(specimen, (path, path.stat().st_mtime_ns), partial(read_image, path), extent)
