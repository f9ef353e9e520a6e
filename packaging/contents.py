"""What goes into the bundle: what the source imports, and little else."""

import ast
import sys
import tomllib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller import isolated
from PyInstaller.depend.bindepend import get_imports

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
# The wheel's folders, in the wheel's places.
FOLDERS = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, the kind

# imagecodecs loads each codec by name, when it is first used.
CODECS = ("shared", "shared_cython", "imcd", "jpeg8", "ljpeg", "jpegls", "jpeg2k", "png", "tiff")
# Of these libraries, only the parts that load with the source's own imports go in.
TRIMMED = ("scipy", "scipy.sparse", "PySide6")
# The app holds the pretrained weights, and runs on no cluster.
NETWORKED = ("huggingface_hub", "distributed")
UNUSED_MODULES = (
    *("readline", "curses", "dbm", "tkinter", "ssl", "_ssl", "_hashlib", "pydoc_data"),
    "PySide6.QtTest",
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
    *("pydicom.sr", "matplotlib.pyplot", "matplotlib._qhull", "matplotlib._tri"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "scipy.io._fast_matrix_market._fmm_core"),
)
UNUSED_FILES = (
    "*/__pycache__/*",
    "*/translations/*",
    "pydicom/data/*_files/*",
    "pyqtgraph/colors/maps/*",
    "pyqtgraph/icons/peegee/*",
    "matplotlib/mpl-data/images/*",
    "matplotlib/mpl-data/sample_data/*",
    "matplotlib/mpl-data/fonts/afm/*",
    "matplotlib/mpl-data/fonts/pdfcorefonts/*",
    "matplotlib/mpl-data/fonts/ttf/*Oblique*",
    "matplotlib/mpl-data/fonts/ttf/STIX*",
    "matplotlib/mpl-data/fonts/ttf/cm*",
    "matplotlib/mpl-data/fonts/ttf/DejaVuSerif*",
    "matplotlib/mpl-data/fonts/ttf/DejaVuSansMono*",
)
QT_PLUGINS = (
    *(f"platforms/*q{name}.*" for name in ("xcb", "wayland", "windows", "cocoa", "offscreen")),
    "platformthemes/*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
    "styles/*",
    "iconengines/*svg*",
    "imageformats/*svg*",
    "imageformats/*jpeg*",
)


def modules() -> tuple[list[str], list[str]]:
    """Those to take in and those to leave out, whatever else is installed beside them."""
    dependencies = PROJECT["project"]["dependencies"]
    needed = _requirements(line for line in dependencies if not line.startswith("huggingface"))
    strangers = [
        module
        for module, names in metadata.packages_distributions().items()
        if needed.isdisjoint(map(canonicalize_name, names))
        and module not in {"aias_app", *sys.stdlib_module_names}
    ]
    sources = sorted((ROOT / "aias_app").rglob("*.py"))
    own = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in sources]
    own = [name.removesuffix(".__init__") for name in own]
    imports = sorted({line for path in sources for line in _imports(path)})
    imports = [line for line in imports if line.split()[1] not in NETWORKED]
    statements = [f"import {name}" for name in own] + imports
    unloaded = _unloaded(str(ROOT), statements, [*strangers, *UNUSED_MODULES], TRIMMED)
    codecs = [f"imagecodecs._{name}" for name in CODECS]
    return own + codecs, [*strangers, *unloaded, *UNUSED_MODULES]


def _requirements(lines: Iterable[str]) -> set[str]:
    """The distributions named, and all that they need."""
    found = set()
    for wanted in map(Requirement, lines):
        if not wanted.marker or wanted.marker.evaluate({"extra": ""}):
            found.add(canonicalize_name(wanted.name))
            found |= _requirements(metadata.requires(wanted.name) or ())
    return found


def _imports(source: Path) -> Iterator[str]:
    """Its import statements, also those that wait inside functions."""
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield ast.unparse(node)


@isolated.decorate
def _unloaded(root: str, statements: list[str], absent: list[str], libraries: tuple) -> list[str]:
    """The libraries' parts that the imports do not load. Fails if they need an absent module."""
    import pkgutil
    import sys

    sys.path.insert(0, root)
    sys.modules.update(dict.fromkeys(absent))
    for statement in statements:
        exec(statement, {})
    return [
        part.name
        for library in libraries
        if library in sys.modules
        for part in pkgutil.iter_modules(sys.modules[library].__path__, f"{library}.")
        if part.name not in sys.modules and (part.ispkg or ".Qt" in part.name)
    ]


def trim(entries: list[Entry]) -> list[Entry]:
    """Without unused data, and without the libraries of Qt that only unused plugins link to."""
    kept = [entry for entry in entries if _wanted(Path(entry[0]).as_posix())]
    qt = {entry for entry in kept if _is_qt_library(entry)}
    users = [entry for entry in kept if entry[0].startswith("PySide6") and entry not in qt]
    for _, source, kind in users:  # which grows
        if kind in ("BINARY", "EXTENSION"):
            linked = {Path(name).name.lower() for name, _ in get_imports(source)}
            reached = {entry for entry in qt if Path(entry[0]).name.lower() in linked}
            users += reached
            qt -= reached
    unused = tuple(name.partition(".framework")[0] + ".framework" for name, _, _ in qt)
    kept = [entry for entry in kept if entry not in qt and not entry[0].startswith(unused)]
    gone = {name for name, _, _ in set(entries) - set(kept)}
    return [entry for entry in kept if entry[2] != "SYMLINK" or entry[1] not in gone]


def _wanted(name: str) -> bool:
    if name.startswith("PySide6/") and (plugin := name.partition("/plugins/")[2]):
        return any(fnmatch(plugin, pattern) for pattern in QT_PLUGINS)
    if name.startswith("qtawesome/fonts/"):
        return "materialdesignicons6" in name
    return not any(fnmatch(name, pattern) for pattern in UNUSED_FILES)


def _is_qt_library(entry: Entry) -> bool:
    name, _, kind = entry
    return kind == "BINARY" and name.startswith("PySide6") and "plugins" not in Path(name).parts
