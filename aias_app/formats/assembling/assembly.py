"""From the traces of any reader to specimens: checked, named, closed and on their images."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve, Identity, Point
from aias_app.curves.protocol import FreePoint, Protocol, Structure
from aias_app.errors import InputError
from aias_app.formats import layouts
from aias_app.formats.assembling import conversion, listing, naming, placing, structures
from aias_app.formats.assembling.pairing import ImageFinder
from aias_app.formats.assembling.placing import Home
from aias_app.formats.assembling.structures import Parts
from aias_app.formats.pictures.frames import Frame
from aias_app.formats.records import (
    ALL_STRUCTURES,
    TOGETHER,
    Contents,
    Ignored,
    RawCurve,
    ReadOptions,
    Skipped,
)
from aias_app.formats.tabular.landmarks import table_for
from aias_app.words import listed


def make_specimens(
    traces: list[RawCurve],
    finder: ImageFinder,
    options: ReadOptions,
    single: bool,
    contents: Contents,
) -> None:
    """Add each trace to the contents: as part of a specimen, or as skipped."""
    if single:
        points = (trace for trace in traces if trace.is_points)
        contents.ignored += [Ignored(t.file, "holds landmarks, and no curve") for t in points]
        traces = [trace for trace in traces if not trace.is_points]
    else:
        listing.settle(traces, options.read_as, contents)
    found = structures.specimens_among(traces, options.structure, single, contents)
    pooled = (options.structure or "").strip().casefold() == ALL_STRUCTURES
    names = naming.name_all([parts[0] for parts in found], pooled)
    order = structures.name_structures(found, pooled)
    sound = _sound(dict(zip(names, found, strict=True)), options, contents)
    closing = {name: _settle_closing(sound.values(), name, options, contents) for name in order}
    landmarks = _landmarks(sound, options, contents)
    if pooled:
        landmarks = list(map(placing.lying_on, sound.values(), landmarks))
    homes = placing.homes(list(sound.values()), landmarks, options.protocol)
    if single and not options.structure:  # a lone curve keeps all that its file gives it
        homes = {name: Home(order[0], home.position) for name, home in homes.items()}
    homes = _kept(homes, options, contents)
    if twice := [name for name in order if name in homes and not homes[name].structure]:
        file = options.landmarks or traces[0].file
        raise InputError(f"{file}: {twice[0]} names both a structure and a point; rename one")
    _convert(sound, landmarks, homes, finder, options, contents)
    contents.protocol = _protocol(closing, homes, contents)
    _name_mixtures(contents)


def _sound(
    found: Mapping[str, Parts], options: ReadOptions, contents: Contents
) -> dict[str, Parts]:
    ranges = conversion.point_ranges(options.points) if options.points else None
    sound: dict[str, Parts] = {}
    traces = [trace for parts in found.values() for trace in parts if not trace.is_points]
    are_sound = iter(conversion.surely_sound([trace.points for trace in traces]))
    for name, parts in found.items():
        for trace in parts:
            try:
                if not trace.is_points and not (next(are_sound) and not ranges):
                    if ranges:
                        conversion.keep_points(trace, ranges)
                    conversion.check_points(trace.points)
                sound.setdefault(name, []).append(trace)
            except InputError as error:
                which = f"{trace.structure} of {name}" if len(parts) > 1 else name
                contents.skipped.append(Skipped(trace.file, f"curve {which} {error}", trace.line))
    return sound


def _settle_closing(
    specimens: Collection[Parts], structure: str, options: ReadOptions, contents: Contents
) -> bool | None:
    """The user's word, else the file's, else a repeated first point, else the protocol's, else
    ends that all meet. Gives what holds for every curve of the structure, if anything does."""
    traces = [trace for parts in specimens for trace in parts if trace.structure == structure]
    stated = options.protocol and options.protocol.structure(structure)
    unstated = []
    for trace in traces:
        if options.closed is not None:
            trace.closed = options.closed
        if trace.closed is not False and conversion.repeats_first_point(trace.points):
            trace.points, trace.closed = trace.points[:-1], True
        if trace.closed is None and stated:
            trace.closed = stated.closed
        if trace.closed is None:
            unstated.append(trace)
    if layouts.ends_meet([trace.points for trace in unstated]):
        which = "curve" if all(len(parts) == 1 for parts in specimens) else structure
        contents.notes.append(f"Read as closed, because the ends of every {which} meet.")
        for trace in unstated:
            trace.closed = True
    kinds = {bool(trace.closed) for trace in traces}
    return kinds.pop() if len(kinds) == 1 else None


def _landmarks(
    sound: Mapping[str, Parts], options: ReadOptions, contents: Contents
) -> list[Mapping[str, Point]]:
    """Each specimen's, from its file and from the table, which is in the same coordinates."""
    table = table_for(options.landmarks, list(sound), contents.notes) if options.landmarks else {}
    return [
        {name: at for trace in parts for name, at in trace.landmarks.items()} | table.get(key, {})
        for key, parts in sound.items()
    ]


def _kept(homes: dict[str, Home], options: ReadOptions, contents: Contents) -> dict[str, Home]:
    """A chosen structure comes without the free points. Those that a table adds are announced,
    for the table may simply be in other coordinates."""
    known = options.protocol.parts if options.protocol else placing.KNOWN_FREE
    free = [name for name, home in homes.items() if not home.structure]
    if free and options.structure not in (None, TOGETHER):
        contents.notes.append(
            f"Left out these landmarks, which lie off the curves: {listed(free)}."
        )
        return {name: home for name, home in homes.items() if home.structure}
    if options.landmarks and (unforeseen := [name for name in free if name not in known]):
        contents.notes.append(
            f"Read as free points, as they lie on no curve: {listed(unforeseen)}."
        )
    return homes


def _convert(
    sound: Mapping[str, Parts],
    landmarks: Sequence[Mapping[str, Point]],
    homes: Mapping[str, Home],
    finder: ImageFinder,
    options: ReadOptions,
    contents: Contents,
) -> None:
    identities = [naming.identity_of(parts[0], name) for name, parts in sound.items()]
    sides = {identity.side for identity in identities}
    contents.side = options.side or next((s for s in ("right", "left") if s in sides), None)
    converter = conversion.Converter(options)
    unplaced, lone = [], []
    for (name, parts), placed, identity in zip(sound.items(), landmarks, identities, strict=True):
        found = finder.find(parts[0])
        try:
            frame = converter.frame(parts[0], found)
        except InputError as error:
            contents.skipped.append(Skipped(parts[0].file, f"curve {name} {error}", parts[0].line))
            continue
        mirrored = bool(identity.side) and (identity.side != contents.side) != frame.mirrored
        contents.specimens.append(_specimen(name, parts, placed, homes, frame, mirrored, identity))
        contents.sources[name] = parts[0].file
        if frame.image:
            contents.images[name] = frame.image
        elif found:
            unplaced.append(name)
        elif options.images:
            lone.append(name)
    contents.questions += converter.questions.values()
    contents.headers = {path: header for path, header in converter.headers.items() if header}
    paged = [path.name for path, header in contents.headers.items() if header.frames > 1]
    for words, names in {
        "Not placed on their images, which state no pixel size:": unplaced,
        "No image was found for": lone,
        "Scaled up or down to their images, as they were drawn on copies of another size:": sorted(
            path.name for path in converter.resized
        ),
        "Only the first frame is used of": paged,
    }.items():
        if names:
            contents.notes.append(f"{words} {listed(names)}.")


def _specimen(
    name: str,
    parts: Parts,
    landmarks: Mapping[str, Point],
    homes: Mapping[str, Home],
    frame: Frame,
    mirrored: bool,
    identity: Identity,
) -> Configuration:
    on: dict[str | None, dict[str, Point]] = {}
    for key, point in landmarks.items():
        if key in homes:
            on.setdefault(homes[key].structure, {})[key] = frame.point(point)
    scale = frame.spacing, frame.unit, identity
    curves = {
        trace.structure: Curve(
            name,
            frame.points(trace.points),
            bool(trace.closed),
            on.get(trace.structure, {}),
            mirrored,
            False,
            *scale,
        )
        for trace in parts
        if not trace.is_points
    }
    return Configuration(name, curves, on.get(None, {}), mirrored, *scale)


def _protocol(
    closing: Mapping[str, bool | None], homes: Mapping[str, Home], contents: Contents
) -> Protocol:
    """Paired if some image bears both sides."""
    along = sorted(homes, key=lambda name: homes[name].position)
    sides: dict[Path, set] = {}
    for specimen in contents.specimens:
        if specimen.identity.side and (image := contents.images.get(specimen.name)):
            sides.setdefault(image, set()).add(specimen.identity.side)
    return Protocol(
        structures=tuple(
            Structure(name, closed, tuple(n for n in along if homes[n].structure == name))
            for name, closed in closing.items()
        ),
        points=tuple(FreePoint(name) for name, home in homes.items() if not home.structure),
        paired=any(len(both) == 2 for both in sides.values()),
    )


def _name_mixtures(contents: Contents) -> None:
    kinds = [{specimen.name: f"in {specimen.unit}" for specimen in contents.specimens}]
    for structure in contents.protocol.structures:
        if structure.closed is None:
            curves = (each.curves.get(structure.name) for each in contents.specimens)
            kinds.insert(-1, {c.name: "closed" if c.closed else "open" for c in curves if c})
    for kind in kinds:
        if len(set(values := list(kind.values()))) > 1:
            rare = min(sorted(set(values)), key=values.count)
            names = [name for name, value in kind.items() if value == rare]
            contents.notes.append(f"Unlike the other curves, these are {rare}: {listed(names)}.")
