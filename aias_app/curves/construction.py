"""A step towards a measurement, as a protocol stores it. `measuring` carries the steps out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from aias_app.errors import InputError

MOST_CONSTRUCTIONS = 500  # in a protocol


@dataclass(frozen=True)
class Construction:
    """A point, line, circle or number, made from structures, points and earlier constructions."""

    name: str
    kind: str  # a key of `measuring.step.KINDS`
    inputs: tuple[str, ...] = ()  # by name; a landmark is "structure: landmark"
    number: float = 1.0  # for the kinds that take one, such as a ratio's factor
    definition: str = ""  # in a sentence; the kind words one where this is empty
    listed: bool = True  # a number that is not listed only serves later steps


def renamed(steps: Iterable[Construction], names: Mapping[str, str]) -> tuple[Construction, ...]:
    """With other names for some structures, points or steps, wherever those are used."""

    def new(name: str) -> str:
        structure, colon, landmark = name.partition(": ")
        return names.get(name) or names.get(structure, structure) + colon + landmark

    return tuple(
        replace(each, name=names.get(each.name, each.name), inputs=tuple(map(new, each.inputs)))
        for each in steps
    )


def to_json(constructions: Iterable[Construction]) -> list[dict[str, object]]:
    return [
        {
            "name": each.name,
            "kind": each.kind,
            "inputs": list(each.inputs),
            "number": each.number,
            "definition": each.definition,
            "listed": each.listed,
        }
        for each in constructions
    ]


def from_json(entries: object) -> tuple[Construction, ...]:
    """Raises `InputError`, to which the caller adds the name of the file."""
    if not isinstance(entries, list) or len(entries) > MOST_CONSTRUCTIONS:
        raise InputError(f"the measurements are no list of at most {MOST_CONSTRUCTIONS} steps")
    return tuple(_read(entry, place) for place, entry in enumerate(entries, 1))


def _read(entry: object, place: int) -> Construction:
    defaults = {"inputs": [], "number": 1.0, "definition": "", "listed": True}
    match defaults | entry if isinstance(entry, dict) else None:
        case {
            "name": str(name),
            "kind": str(kind),
            "inputs": list(inputs),
            "number": int(number) | float(number),
            "definition": str(definition),
            "listed": bool(listed),
            **unknown,
        } if not unknown and abs(number) < 1e12 and all(isinstance(n, str) for n in inputs):
            return Construction(name, kind, tuple(inputs), float(number), definition, listed)
    raise InputError(
        f"step {place} of the measurements needs a name, a kind and a list of inputs, and may "
        "have only a number, a definition and listed besides"
    )
