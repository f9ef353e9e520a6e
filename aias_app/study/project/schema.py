"""Project format 2: the stored form of each row, as JSON details and numbers beside them.

To add, drop or rename a key is to change the format, and needs a step in `migrations`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aias_app.correspondence.settings import Settings
from aias_app.curves.construction import from_json, to_json
from aias_app.curves.protocol import FreePoint, Protocol, Structure
from aias_app.formats.files import absolute, path_from
from aias_app.study.state.covariates import Holder
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.report_plan import Question, ReportPlan, Titles, View
from aias_app.study.state.run import Run
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import ModelFile

VERSION = 2


@dataclass
class Beside:
    """What a row's details refer to."""

    folder: Path  # the project's
    numbers: bytes | bytearray


class Form(NamedTuple):
    """How a value becomes JSON, and comes back."""

    store: Callable[[Any, Beside], Any]
    load: Callable[[Any, Beside], Any]


def record(kind: type, plain: str, **forms: Form) -> Form:
    """An object with these keys: the `plain` ones are JSON as they are. Any may be null."""
    keys = [*plain.split(), *forms]
    if unstored := {each.name for each in fields(kind)}.symmetric_difference(keys):
        raise TypeError(f"the schema and {kind.__name__} differ in {unstored}")

    def store(thing: Any, beside: Beside) -> dict[str, Any]:
        details = {key: getattr(thing, key) for key in keys}
        for key, form in forms.items():
            if details[key] is not None:
                details[key] = form.store(details[key], beside)
        return details

    def load(details: dict[str, Any], beside: Beside) -> Any:
        for key, form in forms.items():
            if (value := details.get(key)) is not None:
                details[key] = form.load(value, beside)
        return kind(**details)

    return Form(store, load)


def several(form: Form) -> Form:
    return Form(
        lambda things, beside: [form.store(each, beside) for each in things],
        lambda stored, beside: tuple([form.load(each, beside) for each in stored]),
    )


def by_name(form: Form) -> Form:
    return Form(
        lambda things, beside: {name: form.store(each, beside) for name, each in things.items()},
        lambda stored, beside: {name: form.load(each, beside) for name, each in stored.items()},
    )


def by_key(key: Form, form: Form) -> Form:
    """As a list of pairs, for JSON's own keys can only be texts."""
    return Form(
        lambda things, at: [[key.store(k, at), form.store(v, at)] for k, v in things.items()],
        lambda stored, at: {key.load(k, at): form.load(v, at) for k, v in stored},
    )


def _store_array(array: Any, beside: Beside) -> list[int]:
    """Its first byte among the row's numbers, then its shape."""
    place = [len(beside.numbers), *np.shape(array)]
    beside.numbers += np.asarray(array, "<f8").tobytes()
    return place


PLAIN = Form(lambda value, _: value, lambda value, _: value)
TUPLE = Form(lambda values, _: list(values), lambda values, _: tuple(values))
ARRAY = Form(_store_array, lambda at, beside: np.ndarray(at[1:], "<f8", beside.numbers, at[0]))
PATH = Form(
    lambda path, beside: path_from(beside.folder, path),
    lambda text, beside: absolute(beside.folder / text),
)

CALIBRATION = record(Calibration, "source magnification unit", pixel=TUPLE)
FILM = record(
    Film,
    "id aspect mirrored status reason note subject visit content copy_of sample",
    path=PATH,
    size=TUPLE,
    calibration=CALIBRATION,
)
OUTLINE = record(
    Outline,
    "smooth closed trim keep_start landmarks",
    handles=ARRAY,
    pins=several(TUPLE),
    doubt=TUPLE,
    proposed=several(TUPLE),
)
READING = record(
    Reading,
    "status reader time automatic confidence sample revises",
    outlines=by_name(OUTLINE),
    points=by_name(TUPLE),
    corrections=by_name(TUPLE),
    doubts=by_name(PLAIN),
)
SPECIMEN = record(
    Specimen,
    "id chosen film side subject visit group note absence reason",
    readings=several(READING),
    calibration=CALIBRATION,
)
SETTINGS = record(
    Settings,
    "method marks free_ends alignment dimension guard time_limit use_landmarks keep_misfits"
    " as_traced each_alone",
    parts=TUPLE,
)
RUN = record(
    Run,
    "name fingerprint converged",
    settings=SETTINGS,
    curves=TUPLE,
    positions=several(ARRAY),
    history=ARRAY,
)
COVARIATE = Form(
    lambda column, _: [[*holder, text] for holder, text in column.items()],
    lambda rows, _: {Holder(*row[:-1]): row[-1] for row in rows},
)
PROTOCOL = record(
    Protocol,
    "name paired",
    structures=several(record(Structure, "name closed guide", landmarks=TUPLE)),
    points=several(record(FreePoint, "name guide")),
    measurements=Form(lambda steps, _: to_json(steps), lambda stored, _: from_json(stored)),
)

TITLES = Form(TUPLE.store, lambda texts, _: Titles(*texts))
REPORT = record(
    ReportPlan,
    "",
    views=by_key(
        record(Question, "by reference", adjust=TUPLE),
        record(View, "region axis_shapes times figure", modes=TUPLE, pair=TUPLE),
    ),
    titles=by_key(TITLES, TITLES),
)

TABLES: Mapping[str, Form] = {
    "films": FILM,
    "specimens": SPECIMEN,
    "runs": RUN,
    "covariates": COVARIATE,
}
# The rows of the table `project`.
OWN: Mapping[str, Form] = {
    "protocol": PROTOCOL,
    "settings": SETTINGS,
    "model_file": record(ModelFile, "mirror", path=PATH),
    "report": REPORT,
    "stamp": PLAIN,
    "sizes": PLAIN,
}


def form_of(table: str, name: str) -> Form:
    return OWN[name] if table == "project" else TABLES[table]
