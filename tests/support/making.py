"""Specimens of one outline, made and altered by the fields of all three levels at once."""

from dataclasses import fields, replace

import numpy as np
import pydicom

from aias_app.curves.protocol import SOLE
from aias_app.study.editing import edits
from aias_app.study.state.ids import each_of
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen


def traced(name, handles, structure=SOLE, **values):
    return altered(Specimen(name, (Reading({structure: Outline(handles)}),)), **values)


def found(name, handles, **values):
    """As the search leaves it."""
    return traced(name, handles, status="to review", automatic=True, **values)


def outline_of(specimen):
    [outline] = specimen.outlines.values()
    return outline


def altered(specimen, **values):
    def of(kind):
        return {each.name: values.pop(each.name) for each in fields(kind) if each.name in values}

    [structure] = specimen.outlines
    outlines = {structure: replace(outline_of(specimen), **of(Outline))}
    reading = replace(specimen.reading, outlines=outlines, **of(Reading))
    return replace(specimen, readings=(reading,), chosen=0, **values)


def alter(study, ids, **values):
    return edits.put_specimens(study, [altered(study.specimens[n], **values) for n in each_of(ids)])


def write_dicom(path, pixels, spacing, seed=0, **tags):
    """A synthetic film of noise, so many pixels a side."""
    data = pydicom.Dataset()
    data.update(tags)
    noise = np.random.default_rng(seed).integers(4096, size=(pixels, pixels), dtype=np.uint16)
    data.set_pixel_data(noise, "MONOCHROME2", 12)
    data.PixelSpacing, data.PatientName = [spacing, spacing], "Synthetic^Patient"
    path.parent.mkdir(parents=True, exist_ok=True)
    data.save_as(path, implicit_vr=False)
    return path
