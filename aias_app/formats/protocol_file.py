"""A protocol as a file that sites can share: JSON, with the keys that docs/protocols.md lists."""

import json
from pathlib import Path
from typing import Any

from aias_app.curves import construction
from aias_app.curves.protocol import FreePoint, Protocol, Structure
from aias_app.curves.protocols import BUILT_IN
from aias_app.errors import InputError
from aias_app.formats import cells, files, limits
from aias_app.formats.saving import atomic
from aias_app.words import listed

SUFFIX = ".aiasprotocol"
FORMAT, VERSION = "AIAS protocol", 1
MOST_BYTES = 2_000_000
MOST_PARTS = MOST_LANDMARKS = 1_000
LONGEST_NAME, LONGEST_GUIDE = 200, 2_000

# Each key's default and its types. A key whose default is of none of them is required.
_Keys = dict[str, tuple[Any, tuple[type, ...]]]
_POINT: _Keys = {"name": (None, (str,)), "guide": ("", (str,))}
_STRUCTURE: _Keys = {**_POINT, "closed": (None, (bool, type(None))), "landmarks": ([], (list,))}
_PROTOCOL: _Keys = {
    "format": (None, (str,)),
    "version": (None, (int,)),
    "name": ("", (str,)),
    "paired": (False, (bool,)),
    "structures": ([], (list,)),
    "points": ([], (list,)),
    "measurements": ([], (list,)),
}
_KINDS = {str: "text", bool: "true or false", list: "a list", int: "a whole number"}


def read_protocol(source: Path | str) -> Protocol:
    """From a file, or a built-in one by its name, such as "whole hip" or "whole-hip"."""
    path = Path(source)
    if not path.is_file():
        for each in BUILT_IN:
            if cells.column_key(each.name) == cells.column_key(str(source)):
                return each
        names = ", ".join(each.name.lower().replace(" ", "-") for each in BUILT_IN)
        raise InputError(f"{path}: is neither a file nor a built-in protocol ({names})")
    with files.naming(path):
        limits.check(path.stat().st_size, MOST_BYTES, "bytes")
        return _protocol(files.read_json(path))


def write_protocol(path: Path | str, protocol: Protocol) -> None:
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "name": protocol.name,
        "paired": protocol.paired,
        "structures": [{key: getattr(s, key) for key in _STRUCTURE} for s in protocol.structures],
        "points": [{key: getattr(p, key) for key in _POINT} for p in protocol.points],
        "measurements": construction.to_json(checked(protocol).measurements),
    }
    with atomic(Path(path)) as draft:
        text = json.dumps(stored, indent=2, ensure_ascii=False)
        draft.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def checked(protocol: Protocol) -> Protocol:
    """Itself, if it is one that a project and a file can hold."""
    if not protocol.parts:
        raise InputError("A protocol needs at least one structure or point.")
    _check_names(protocol.parts, "part", MOST_PARTS)
    for structure in protocol.structures:
        _check_names(structure.landmarks, "landmark", MOST_LANDMARKS)
    guides = [each.guide for each in protocol.structures] + [p.guide for p in protocol.points]
    if max(map(len, guides)) > LONGEST_GUIDE:
        raise InputError(f"A guide may have at most {LONGEST_GUIDE:,} letters.")
    if len(protocol.name) > LONGEST_NAME:
        raise InputError(f"A name may have at most {LONGEST_NAME} letters.")
    return protocol


def _check_names(names: tuple[str, ...], noun: str, most: int) -> None:
    if len(names) > most:
        raise InputError(f"There are {len(names):,} {noun}s; the limit is {most:,}.")
    if not all(name.strip() for name in names):
        raise InputError(f"Each {noun} needs a name.")
    if any(len(name) > LONGEST_NAME for name in names):
        raise InputError(f"A name may have at most {LONGEST_NAME} letters.")
    if twins := files.clashes(names):
        raise InputError(f"Two {noun}s are named {names[twins[0][0]]}.")


def _protocol(stored: object) -> Protocol:
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'is no protocol: it lacks "format": "{FORMAT}"')
    if isinstance(version := stored.get("version"), int) and version > VERSION:
        raise InputError(f"is of version {version}, which needs a newer AIAS")
    top = _record(stored, _PROTOCOL, "the protocol")
    structures = []
    for place, entry in enumerate(top["structures"], 1):
        own = _record(entry, _STRUCTURE, f"structure {place}")
        if not all(isinstance(name, str) for name in own["landmarks"]):
            raise InputError(f"the landmarks of structure {place} must be names")
        own["landmarks"] = tuple(map(_tidy, own["landmarks"]))
        structures.append(Structure(**own))
    points = [
        FreePoint(**_record(entry, _POINT, f"point {place}"))
        for place, entry in enumerate(top["points"], 1)
    ]
    measurements = construction.from_json(top["measurements"])
    return checked(
        Protocol(top["name"], tuple(structures), tuple(points), top["paired"], measurements)
    )


def _record(entry: object, keys: _Keys, what: str) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise InputError(f'{what} must be an object, such as {{"name": "femur"}}')
    if unknown := [key[:40] for key in entry if key not in keys]:
        raise InputError(f"{what} has {listed(unknown)}; its keys are {', '.join(keys)}")
    values: dict[str, Any] = {key: entry.get(key, default) for key, (default, _) in keys.items()}
    for key, (_, kinds) in keys.items():
        if type(values[key]) not in kinds:
            raise InputError(f'{what} needs "{key}" as {_KINDS[kinds[0]]}')
    return values | {"name": _tidy(values["name"])}


def _tidy(name: str) -> str:
    return cells.composed(name).strip()
