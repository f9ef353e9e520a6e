"""From the traces of any reader to curves: checked, named, closed and on their images."""

from collections.abc import Sequence
from dataclasses import replace

from aias_app.errors import InputError
from aias_app.formats.assembling import conversion, structures
from aias_app.formats.assembling.pairing import ImageFinder
from aias_app.formats.records import Contents, RawCurve, ReadOptions, Skipped
from aias_app.formats.tabular.landmarks import table_for
from aias_app.words import listed


def make_curves(
    traces: Sequence[RawCurve], finder: ImageFinder, options: ReadOptions, contents: Contents
) -> None:
    """Add each trace to the reading: as a curve, or as skipped."""
    ranges = conversion.point_ranges(options.points) if options.points else None
    sound: dict[str, RawCurve] = {}
    for trace, name in zip(traces, structures.name_all(traces), strict=True):
        try:
            if ranges:
                conversion.keep_points(trace, ranges)
            conversion.check_points(trace.points)
            sound[name] = trace
        except InputError as error:
            contents.skipped.append(Skipped(trace.file, f"curve {name} {error}", trace.line))
    _settle_closing(list(sound.values()), options.closed, contents)
    # The table is in the same coordinates as the curves' files.
    placed = table_for(options.landmarks, list(sound), contents.notes) if options.landmarks else {}
    converter = conversion.Converter(options)
    unplaced, lone = [], []
    for name, trace in sound.items():
        if name in placed:
            trace = replace(trace, landmarks={**trace.landmarks, **placed[name]})
        found = finder.find(trace)
        curve, image = converter.curve(trace, name, found)
        contents.curves.append(curve)
        contents.sources[name] = trace.file
        if image:
            contents.images[name] = image
        elif found:
            unplaced.append(name)
        elif options.images:
            lone.append(name)
    contents.questions += converter.questions.values()
    contents.headers = {path: header for path, header in converter.headers.items() if header}
    if unplaced:
        contents.notes.append(
            f"Not placed on their images, which state no pixel size: {listed(unplaced)}."
        )
    if lone:
        contents.notes.append(f"No image was found for {listed(lone)}.")
    _name_mixtures(contents)


def _settle_closing(traces: Sequence[RawCurve], wanted: bool | None, contents: Contents) -> None:
    """The user's word, else the file's, else a repeated first point, else ends that all meet."""
    unstated = []
    for trace in traces:
        if wanted is not None:
            trace.closed = wanted
        if trace.closed is not False and conversion.repeats_first_point(trace.points):
            trace.points, trace.closed = trace.points[:-1], True
        if trace.closed is None:
            unstated.append(trace)
    if conversion.ends_meet([trace.points for trace in unstated]):
        contents.notes.append("Read as closed, because the ends of every curve meet.")
        for trace in unstated:
            trace.closed = True


def _name_mixtures(contents: Contents) -> None:
    kinds = (["closed" if c.closed else "open" for c in contents.curves],)
    for values in (*kinds, [f"in {curve.unit}" for curve in contents.curves]):
        if len(set(values)) > 1:
            rare = min(sorted(set(values)), key=values.count)
            names = [c.name for c, v in zip(contents.curves, values, strict=True) if v == rare]
            contents.notes.append(f"Unlike the other curves, these are {rare}: {listed(names)}.")
