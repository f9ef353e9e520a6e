"""The order and the uniqueness of IDs."""

from collections.abc import Container, Mapping
from typing import TypeVar

from aias_app.formats.files import natural_order

T = TypeVar("T")


def in_order(table: Mapping[str, T]) -> dict[str, T]:
    return {name: table[name] for name in sorted(table, key=natural_order)}


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or the first of "name (2)", "name (3)"… that is free."""
    candidate, number = name, 2
    while candidate in taken:
        candidate, number = f"{name} ({number})", number + 1
    return candidate
