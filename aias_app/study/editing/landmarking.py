"""Edits to the landmark template that reach the landmarks already placed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.study.editing import edits
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study, Template


def place(study: Study, outline: str, name: str, point: Point) -> Study:
    """A new name joins the template, so that it is asked for on the other curves too."""
    template = study.template
    if name not in template.landmarks:
        study = edits.set_template(study, replace(template, landmarks=(*template.landmarks, name)))
    return edits.set_landmark(study, outline, name, point)


def revise_template(study: Study, template: Template, renamed: Mapping[str, str]) -> Study:
    """`renamed` gives the new name for an old one. No landmark that was placed is lost."""
    if twice := [name for name, count in Counter(template.landmarks).items() if count > 1]:
        raise InputError(f"Two landmarks are named {twice[0]}.")

    def followed(outline: Outline) -> Outline:
        landmarks = {renamed.get(name, name): point for name, point in outline.landmarks.items()}
        if len(landmarks) < len(outline.landmarks):
            taken = next(new for new in renamed.values() if new in outline.landmarks)
            raise InputError(f"{outline.id} already has a landmark named {taken}.")
        return replace(outline, landmarks=landmarks)

    concerned = (each for each in study.outlines.values() if each.landmarks.keys() & renamed.keys())
    return edits.set_template(edits.put_outlines(study, map(followed, concerned)), template)
