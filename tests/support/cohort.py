"""A small synthetic study of both hips at two visits, with known effects."""

from dataclasses import replace

import numpy as np

from aias_app.correspondence.settings import Settings
from aias_app.curves.polyline import resample
from aias_app.curves.synthetic.femur import femurs
from aias_app.study.editing import edits
from aias_app.study.editing.covariates import add_covariates
from aias_app.study.state.covariates import Holder
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

PEOPLE = [f"p{number:02}" for number in range(12)]
RECORDS = {name: str(7_310_457 + 1_009 * k) for k, name in enumerate(PEOPLE)}
GROWTH = 1.05  # from the first visit to the second


def cohort():
    """Cases are wider, every hip grows, and left is right's mirror image but for noise."""
    random, specimens = np.random.default_rng(0), []
    for number, (subject, femur) in enumerate(zip(PEOPLE, femurs(len(PEOPLE), 1), strict=True)):
        points = resample(femur.points, 150, False) * (1.15 if number % 2 else 1, 1)
        for side, visit in ((side, visit) for side in ("left", "right") for visit in "12"):
            own = points @ (np.eye(2) + 0.004 * random.normal(size=(2, 2)))
            own *= np.array([-1 if side == "left" else 1, 1]) * (GROWTH if visit == "2" else 1)
            curve = replace(
                femur, name=f"{subject}_{visit}_{side}", points=own, landmarks={}, unit="px"
            )
            specimens.append(Specimen.of(curve, subject=subject, side=side, visit=visit))
    study = edits.add_specimens(Study(settings=Settings("arc-length", marks=32)), specimens)
    columns = {
        "diagnosis": {p: ("control", "case")[k % 2] for k, p in enumerate(PEOPLE)},
        "age": {p: str(50 + 7 * k % 23) for k, p in enumerate(PEOPLE)},
        "record": RECORDS,
        "name": {p: f"Surname{'abcdefghijkl'[k]}" for k, p in enumerate(PEOPLE)},
    }
    held = {n: {Holder(subject=p): v for p, v in column.items()} for n, column in columns.items()}
    return add_covariates(study, held)
