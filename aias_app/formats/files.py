"""Finding, naming and reading files."""

import glob
import json
import math
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from aias_app.errors import InputError
from aias_app.formats import limits

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# What other code pages look like when taken for the Western one.
_GARBLED = re.compile(r"[À-ÿ]{4}|[a-z][ŠŽŸŒ]|[‚ƒ†‡ˆ‰‹›¡-¦¨¬¯¶¸¹¼-¾][^\W\d]|[À-ÿ][¡-©‘˜]|[‡ƒ]")
_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]|^[. ~]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))")
_NAME_BYTES = 200
_DIGITS = re.compile(r"[0-9]+")
# Hidden files, Office's lock files and the litter that macOS leaves in archives.
HIDDEN = (".", "~$", "__MACOSX")


@lru_cache(maxsize=200_000)
def natural_order(text: str) -> str:
    """A sort key that puts hip2 before hip10, and keeps 007 apart from 7."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(24), text.casefold()) + "\0" + text


def files_in(folder: Path, deep: bool = True) -> Iterator[Path]:
    """A folder's visible files in natural order, then those of its subfolders.

    Links are followed, to each folder once and never upward. A broken one counts as a file, so
    that it is missed by name.
    """
    pending, seen = [folder], set(folder.resolve().parents)
    while pending:
        if (real := (folder := pending.pop()).resolve()) in seen:
            continue
        seen.add(real)
        with naming(folder), os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(HIDDEN)]
        entries.sort(key=lambda entry: natural_order(entry.name))
        folders = []
        for entry in entries:
            path = folder / entry.name
            if (entry.is_symlink() and not path.exists()) or entry.is_file():
                yield path
            elif deep and entry.is_dir() and os.access(entry, os.R_OK):
                folders.append(path)
        pending += reversed(folders)


def expanded(paths: Iterable[Path | str]) -> list[Path]:
    """With a pattern such as *.csv replaced by its matches: Windows leaves that to programs."""
    found = []
    for path in map(Path, paths):
        is_pattern = ("*" in str(path) or "?" in str(path)) and not os.path.lexists(path)
        pattern = str(path).replace("[", "[[]")
        matches = glob.glob(pattern, recursive=True) if is_pattern else []  # noqa: PTH207
        shown = (Path(match) for match in sorted(matches, key=natural_order))
        found += [each for each in shown if not each.name.startswith(HIDDEN)] or [path]
    return found


def dialog_kinds(kinds: Mapping[str, Sequence[str]]) -> str:
    """Titles and their suffixes, as a file dialog takes them."""
    patterns = (f"{title} (*{' *'.join(dict.fromkeys(ends))})" for title, ends in kinds.items())
    return ";;".join([*patterns, "All files (*)"])


def cause_of(error: Exception) -> str:
    """Why a file could not be read, as one line of words that follow its name."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, FileNotFoundError):
        return "does not exist"
    detail = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return f"cannot be read ({' '.join(detail.split())[:200]})"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal of it."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {cause_of(error)}") from error


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """Around a library's decoder, which may raise anything at all on a damaged file."""
    try:
        yield
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise InputError(f"is damaged or is no {kind}: it {cause_of(error)}") from error


def check_size(path: Path) -> None:
    limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")


def check_unpacked_size(archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    limits.check(size, limits.UNPACKED_BYTES, "bytes when unpacked")


def read_text(path: Path) -> str:
    """A file's text, with each line ended by a line feed alone."""
    check_size(path)
    data = path.read_bytes()
    text = data.decode() if data.isascii() and b"\0" not in data else _decoded(data)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library ranks by likeness to prose, which tells nothing in a table of numbers.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError("is not text: save it as UTF-8")
    if match.encoding == "cp1252" and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise InputError(f"line {line} is neither UTF-8 nor Western text: save it as UTF-8")
    return text


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"is not valid JSON ({error})") from error
    except RecursionError as error:
        raise InputError("is nested too deeply") from error


def distinct(names: Iterable[str], fold: bool = False) -> list[str]:
    """The names, with a number after each that repeats an earlier one (in any case, if `fold`)."""
    names = list(names)
    key = str.casefold if fold else str
    taken, uses, result = set(map(key, names)), dict[str, int](), []
    for name in names:
        if key(name) in uses:
            while key(numbered := f"{name}_{uses[key(name)] + 1}") in taken:
                uses[key(name)] += 1
            taken.add(key(name := numbered))
        uses[key(name)] = 1
        result.append(name)
    return result


def told_apart(name: str, places: Sequence[Sequence[str]], joint: str) -> list[str]:
    """The name after each of its places, less the parts that all begin or end with."""
    start = _shared_parts(places)
    end = _shared_parts([place[start:][::-1] for place in places])
    return [joint.join([*place[start : len(place) - end], name]) for place in places]


def _shared_parts(paths: Sequence[Sequence[str]]) -> int:
    """How many parts these paths have in common at their start."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def clashes(names: Sequence[str]) -> list[list[int]]:
    """The indices of each name that occurs more than once."""
    groups: dict[str, list[int]] = {}
    for k, name in enumerate(names):
        groups.setdefault(name, []).append(k)
    return [group for group in groups.values() if len(group) > 1]


def file_names(ids: Iterable[str]) -> list[str]:
    """A stem for each ID that stays inside its folder and is distinct on any file system."""
    stems = (_WINDOWS_DEVICE.sub("_", _UNSAFE_IN_NAME.sub("_", name)) or "_" for name in ids)
    return distinct((s.encode()[:_NAME_BYTES].decode(errors="ignore") for s in stems), fold=True)


def absolute(path: Path) -> Path:
    """With no "..", but with links kept: a link's name is the one that its user knows."""
    return Path(os.path.normpath(path.absolute()))


def path_from(folder: Path, file: Path) -> str:
    """How a file in `folder` refers to another: by a relative path where there is one."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # on another drive
        return file.absolute().as_posix()
