"""The version, and where the files that ship with the program lie."""

from pathlib import Path

__version__ = "2.0.0"

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES = _ROOT / "resources"
ICON = RESOURCES / "aias.svg"
DOCS = _ROOT / "docs"
SAMPLE_DATA = _ROOT / "sample_data"
