"""The order and the uniqueness of IDs."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")
_NUMBER = re.compile(r"[0-9]+")


@lru_cache(maxsize=200_000)
def natural(name: str) -> str:
    """A sort key that puts hip2 before hip10, and keeps 007 apart from 7."""
    return _NUMBER.sub(lambda digits: digits[0].zfill(24), name.casefold()) + "\0" + name


def in_order(table: Mapping[str, T]) -> dict[str, T]:
    return {name: table[name] for name in sorted(table, key=natural)}


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or the first of "name (2)", "name (3)"… that is free."""
    candidate, number = name, 2
    while candidate in taken:
        candidate, number = f"{name} ({number})", number + 1
    return candidate
