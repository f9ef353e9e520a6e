"""A study's specimens in its model, whether that is its own or a frozen one."""

from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Mask
from aias_app.formats.model_file import load_model
from aias_app.model.frozen import FrozenModel
from aias_app.model.result import Result
from aias_app.model.scored import Scored
from aias_app.model.shape_model import ShapeModel
from aias_app.model.sides import mirror
from aias_app.progress import Progress, unreported
from aias_app.study.build import build
from aias_app.study.state.run import fingerprint
from aias_app.study.state.study import Study
from aias_app.threads import one_blas_thread


@dataclass(frozen=True, eq=False)
class Modelled:
    scored: Scored
    aligned: Array  # (m, n, 2)
    included: Mask  # the specimens whose shapes are analysed
    source: Result | FrozenModel

    @classmethod
    def of(cls, result: Result) -> "Modelled":
        return cls(result.scored, result.aligned, result.included, result)

    @classmethod
    def of_study(
        cls, study: Study, progress: Progress = unreported, built: Result | None = None
    ) -> "Modelled":
        """On its model file if it has one, as in the Model step. `built` serves if it holds."""
        with one_blas_thread():
            if study.model_file is None:
                specimens = study.configurations()
                if built is None or not _holds(built, specimens, study.settings):
                    built = build(specimens, study.settings, progress)
                return cls.of(built)
            frozen = load_model(study.model_file.path)
            specimens = study.configurations(frozen.side)
            if study.model_file.mirror:
                specimens = mirror(specimens, frozen.other_side(specimens))
            scored = frozen.score(specimens, progress)
            mirrored = {n for f in scored.findings if f.kind == "other side" for n in f.curves}
            usual = scored.specimen_set.whole & np.array([n not in mirrored for n in scored.names])
            aligned = frozen.shape.align(scored.shapes)
        return cls(scored, aligned, usual, frozen)

    @property
    def model(self) -> ShapeModel:
        return self.scored.model

    @property
    def frozen(self) -> FrozenModel:
        """On which other readings can be scored."""
        return self.source.frozen if isinstance(self.source, Result) else self.source


def _holds(result: Result, specimens: list[Configuration], settings: Settings) -> bool:
    modelled = [*result.specimens, *result.specimen_set.unscored]
    return result.settings == settings and fingerprint(modelled) == fingerprint(specimens)
