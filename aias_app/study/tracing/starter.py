"""A search for hips before anyone has traced one. It learns from synthetic films alone."""

from dataclasses import replace

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import SIDES, Curve, Identity
from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import FEMUR, SOURCIL, TEARDROP
from aias_app.imaging.autotrace.context.networks import Networks
from aias_app.imaging.autotrace.marking import Example
from aias_app.imaging.autotrace.pyramid import Pyramid
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.imaging.autotrace.training import Learner
from aias_app.imaging.synthetic.film import hip_film
from aias_app.progress import Progress, unreported

_FILMS, _PIXELS = 8, (840, 1000)
# Real films resemble the synthetic ones less than those do each other, and their edges are vaguer.
_RESEMBLANCE, _SPREAD = 0.55, 1.4


def learn_starter(
    protocol: Protocol, networks: Networks, progress: Progress = unreported
) -> Searcher:
    """For a protocol that `automatic.has_starter`."""
    examples = [each for seed in range(_FILMS) for each in _hips(seed, protocol)]
    searcher = Learner(networks).learn(examples, progress=progress)
    assert searcher.context
    own = searcher.context.calibration
    real = replace(own, resemblance=_RESEMBLANCE * own.resemblance, spreads=_SPREAD * own.spreads)
    return replace(searcher, context=replace(searcher.context, calibration=real))


def _hips(seed: int, protocol: Protocol) -> list[Example]:
    film = hip_film(seed, _PIXELS, "pelvis")
    outlines, extent = {FEMUR: film.outlines, SOURCIL: film.sourcils}, Pyramid(film.image).extent
    hips = []
    for side in SIDES:
        name, (x, y) = f"{seed}_{side}", film.teardrops[side]
        curves = {each.name: Curve(name, outlines[each.name][side]) for each in protocol.structures}
        points = {TEARDROP: (x, y)} if protocol.points else {}
        hip = Configuration(name, curves, points, side == "left", identity=Identity(side=side))
        hips.append(Example(hip, seed, lambda: film.image, extent))
    return hips
