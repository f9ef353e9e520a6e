"""Whose each file of the bundle is, whether it may be shipped, and the notices that say so."""

import platform
import re
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
GCC = "GPL-3.0 with the GCC Runtime Library Exception"
PYINSTALLER = "GPL-2.0 with the Bootloader Exception; Apache-2.0"

# Every shared library that may be shipped, by the start of its name. Qt's modules are named in
# full, for others of them (Charts, Virtual Keyboard, Wayland Compositor, ...) are under the GPL.
LIBRARIES = {
    r"qt6?(core|gui|widgets|dbus|svg|svgwidgets|opengl|openglwidgets|test|network)\b": "LGPL-3.0",
    r"qt6?(printsupport|xcbqpa|waylandclient|wlshellintegration)\b|pyside6|shiboken6": "LGPL-3.0",
    r"gfortran|gcc_s": GCC,
    r"quadmath": "LGPL-2.1",
    r"python": "PSF-2.0",
    r"icu(data|i18n|uc)": "Unicode",
    r"scipy_openblas|hdf5|aec|sz\b|szip|charls|openjp2|webp|sharpyuv|zstd": "BSD",
    r"deflate|lcms2|xcb|xau|ffi": "MIT",
    r"jpeg": "IJG, BSD, Zlib",
    r"png": "libpng",
    r"tiff": "libtiff",
    r"z\b|zlib": "Zlib",
    r"lerc": "Apache-2.0",
    r"lzma": "0BSD",
    r"sqlite3": "Public domain",
    r"vcruntime|msvcp|concrt": "Microsoft's redistributable",
}
# Python's own, but made to link to libraries under the GPL.
GPL_MODULES = ("readline", "_gdbm", "_dbm")


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    licence: str
    texts: tuple[Path, ...]


AIAS = Part("AIAS", "", "", ())
Files = Mapping[Part | None, Sequence[tuple[str, str]]]  # each one's name and kind, by owner


def owner(source: str) -> Part | None:
    """None for a file that is no part of Python, of a distribution or of this project."""
    path = Path(source).resolve()
    if part := _installed().get(path):
        return part
    if "site-packages" in path.parts:
        return None
    if path.is_relative_to(HERE.parent):
        return AIAS
    # A system's Python shares its prefix with all of the system's libraries.
    home = sysconfig.get_path("stdlib") if sys.platform == "linux" else sys.base_prefix
    if path.is_relative_to(Path(home).resolve()) or path.name.startswith("libpython"):
        return _python()
    return None


def by_owner(entries: Iterable[tuple[str, str, str]]) -> Files:
    files = defaultdict(list)
    for name, source, kind in entries:
        # Links, namespace packages and the zip of Python's first modules have no source to trace.
        if kind != "SYMLINK" and source not in ("-", None) and name != "base_library.zip":
            files[owner(source)].append((name, kind))
    return files


def objections(files: Files) -> list[str]:
    found = [f"{name}: of unknown origin" for name, _ in files.get(None, ())]
    for part, entries in files.items():
        if part not in (None, AIAS):
            if _only_gpl(part.licence) and part.licence != PYINSTALLER:
                found.append(f"{part.name}: under the GPL ({part.licence})")
            if not (part.licence and part.texts):
                found.append(f"{part.name}: states no licence, or has no text of it")
        for name, kind in entries:
            if kind == "EXTENSION" and Path(name).name.partition(".")[0] in GPL_MODULES:
                found.append(f"{name}: links to a library under the GPL")
        found += [
            f"{name}: a library that is not known to be free of the GPL"
            for name, licence in _libraries(entries).items()
            if not licence
        ]
    return found


def write_notices(files: Files, folder: Path) -> list[tuple[str, str, str]]:
    """A page of the manual and the licences' texts, as entries for the bundle."""
    parts = sorted(files.keys() - {AIAS}, key=lambda part: part.name.lower())
    lines = ["| Part | Version | Licence |", "|---|---|---|"]
    lines += [f"| {part.name} | {part.version} | {part.licence} |" for part in parts]
    lines += ["", "| Shared library | Comes with | Licence |", "|---|---|---|"]
    for part in parts:
        libraries = sorted(_libraries(files[part]).items())
        lines += [f"| `{name}` | {part.name} | {licence} |" for name, licence in libraries]
    page, book = folder / "notices.md", folder / "LICENCES.txt"
    page.write_text((HERE / "notices.md").read_text("utf-8") + "\n".join(["", *lines, ""]), "utf-8")
    texts = {text: f"{part.name} {part.version}" for part in parts for text in part.texts}
    texts |= dict.fromkeys(sorted((HERE / "licences").iterdir()), "Named in the notices")
    with book.open("wb") as out:
        for text, title in texts.items():
            out.write(f"{'=' * 78}\n{title}: {text.name}\n{'=' * 78}\n".encode())
            out.write(text.read_bytes() + b"\n\n")
    return [("aias_app/docs/notices.md", str(page), "DATA"), (book.name, str(book), "DATA")]


def _only_gpl(licence: str) -> bool:
    """Whether some term of it leaves no choice but the GPL or the Affero GPL."""
    gpl = re.compile(r"(?<!L)GPL|GNU (Affero )?General", re.IGNORECASE)
    return any(all(map(gpl.search, term.split(" OR "))) for term in licence.split(" AND "))


def _libraries(entries: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """Their licences. A plugin of Qt is judged by the module of Qt that it brings with it."""
    paths = (Path(name) for name, kind in entries if kind == "BINARY")
    names = [path.name for path in paths if "plugins" not in path.parts]
    return {name: _library_licence(name.lower().removeprefix("lib")) for name in names}


def _library_licence(name: str) -> str | None:
    return next((licence for start, licence in LIBRARIES.items() if re.match(start, name)), None)


@cache
def _python() -> Part:
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    texts = tuple(text for place in places for text in Path(place).glob("LICENSE.txt"))
    return Part("Python", platform.python_version(), "PSF-2.0", texts)


@cache
def _installed() -> dict[Path, Part]:
    owners: dict[Path, Part] = {}
    for distribution in metadata.distributions():
        home = Path(str(distribution.locate_file(""))).resolve()
        paths = [home / file for file in distribution.files or ()]
        owners |= dict.fromkeys(paths, _describe(distribution, paths))
    return owners


def _describe(distribution: metadata.Distribution, paths: list[Path]) -> Part:
    about = distribution.metadata
    classes = [c for c in about.get_all("Classifier", ()) if c.startswith("License ::")]
    licence = (
        about.get("License-Expression")
        or " OR ".join(c.rpartition(":: ")[2] for c in classes if not c.endswith("Approved"))
        or about.get("License", "").partition("\n")[0]
    )
    named = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
    texts = [
        path
        for path in paths
        if (named.search(path.name) or "licenses" in path.parts)
        and path.suffix not in (".py", ".pyc")
    ]
    if distribution.name.lower().startswith(("pyside6", "shiboken6")) and "LGPL" in licence:
        licence, texts = "LGPL-3.0", [HERE / "licences" / "LGPL-3.0.txt"]
    if distribution.name == "pycocotools":  # its wheel has no text of its licence
        texts = [HERE / "licences" / "pycocotools.txt"]
    if distribution.name == "pyinstaller":
        licence = PYINSTALLER
    return Part(distribution.name, distribution.version, licence, tuple(texts))
