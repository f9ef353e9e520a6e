"""The synthetic samples that a newcomer can open."""

import json
from dataclasses import dataclass
from pathlib import Path

from aias_app.about import __version__
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Point, Side
from aias_app.curves.polyline import resample
from aias_app.curves.protocol import Protocol, Structure
from aias_app.curves.protocols import FEMUR, PROXIMAL_FEMUR, SOURCIL, TEARDROP, WHOLE_HIP
from aias_app.curves.spline import handles_for
from aias_app.curves.synthetic.kinds import KINDS, SAMPLE_COUNTS, SAMPLE_SEED
from aias_app.errors import InputError
from aias_app.formats.saving import atomic
from aias_app.progress import Progress, unreported
from aias_app.study.editing import edits
from aias_app.study.state.film import Calibration
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


@dataclass(frozen=True)
class SampleStudy:
    title: str
    description: str


SAMPLES = {
    "femurs": SampleStudy("Femurs", "32 synthetic outlines to model and measure"),
    "hips": SampleStudy("Hip X-rays", "12 synthetic pelves, half of them traced"),
    "hands": SampleStudy("Hands", "23 synthetic outlines with moving fingers"),
    "letter_g": SampleStudy("Letters g", "17 synthetic strokes that cross themselves"),
}

_FILMS = 12


def open_sample(name: str, cache: Path, progress: Progress = unreported) -> Study:
    """The study of a sample. Films are drawn into `cache` on first use, which takes seconds."""
    if name not in SAMPLES:
        raise InputError(f"{name}: no such sample (choose {', '.join(SAMPLES)})")
    if name == "hips":
        return _hips(cache / f"synthetic-pelves-{__version__}", progress)
    curves = KINDS[name](SAMPLE_COUNTS[name], SAMPLE_SEED)
    names = tuple(curves[0].landmarks)
    own = Protocol(SAMPLES[name].title, (Structure(landmarks=names),))
    protocol = PROXIMAL_FEMUR if name == "femurs" else own
    # The true landmarks are there to judge the automatic methods, so they must not guide them.
    study = Study(protocol=protocol, settings=Settings(use_landmarks=False))
    return edits.add_specimens(study, map(Specimen.of, curves))


def _hips(folder: Path, progress: Progress) -> Study:
    study = Study(protocol=WHOLE_HIP)
    for number in range(1, _FILMS + 1):
        progress(number - 1, _FILMS)
        path = folder / f"hip_{number:02}.png"
        if not path.exists():
            _draw_film(path, number)
        spacing, readings = _truth(path)
        study = edits.add_films(study, [path])
        calibration = Calibration(spacing, "file")
        study = edits.update_films(study, path.stem, calibration=calibration, note="Synthetic")
        if number <= _FILMS // 2:
            hips = (
                Specimen(f"{path.stem}_{side}", (reading,), film=path.stem, side=side)
                for side, reading in readings.items()
            )
            study = edits.add_specimens(study, hips)
    return study


def _draw_film(path: Path, seed: int) -> None:
    """A PNG that carries its pixel size and true tracings in its comment."""
    import PIL.Image
    import PIL.PngImagePlugin

    from aias_app.imaging.synthetic.film import hip_film

    film = hip_film(seed, (760, 900), "pelvis")
    hips = {
        side: [
            each.round(2).tolist()
            for each in (handles_for(femur), resample(film.sourcils[side], 6), film.teardrops[side])
        ]
        for side, femur in film.outlines.items()
    }
    text = PIL.PngImagePlugin.PngInfo()
    text.add_text("Title", "Synthetic radiograph")
    text.add_text("Comment", json.dumps([film.image.spacing, hips]))
    with atomic(path) as draft:
        PIL.Image.fromarray(film.image.pixels).save(draft, "PNG", pnginfo=text, compress_level=1)


def _truth(path: Path) -> tuple[Point, dict[Side, Reading]]:
    import PIL.Image

    with PIL.Image.open(path) as picture:
        (x, y), hips = json.loads(picture.info["Comment"])
    return (x, y), {
        side: Reading(
            {FEMUR: Outline(femur, smooth=True), SOURCIL: Outline(sourcil, smooth=True)},
            {TEARDROP: tuple(teardrop)},
        )
        for side, (femur, sourcil, teardrop) in hips.items()
    }
