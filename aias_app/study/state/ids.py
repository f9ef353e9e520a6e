"""The order and the uniqueness of IDs."""

from collections.abc import Container, Iterable, Mapping
from typing import TypeVar

from aias_app.errors import InputError
from aias_app.formats.files import natural_order

T = TypeVar("T")
Ids = str | Iterable[str]  # one ID or several


def in_order(table: Mapping[str, T]) -> dict[str, T]:
    return {name: table[name] for name in sorted(table, key=natural_order)}


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or the first of "name (2)", "name (3)"… that is free."""
    candidate, number = name, 2
    while candidate in taken:
        candidate, number = f"{name} ({number})", number + 1
    return candidate


def each_of(ids: Ids) -> Iterable[str]:
    return [ids] if isinstance(ids, str) else ids


def without(table: Mapping[str, T], ids: Ids) -> dict[str, T]:
    gone = set(each_of(ids))
    return {name: value for name, value in table.items() if name not in gone}


def new_name(new: str, old: str, taken: Container[str]) -> str:
    """What a person typed in place of `old`, if it can be had."""
    new = new.strip()
    if not new:
        raise InputError(f"{old} needs a name.")
    if new != old and new in taken:
        raise InputError(f"The name {new} is taken.")
    return new
