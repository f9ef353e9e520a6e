"""The check that keeps the GPL out of the bundle must be able to fail."""

import runpy
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import numpy
import PySide6.QtCore
import pytest

SCRIPT = Path(__file__).parents[2] / "packaging" / "licensing.py"
PYTHON = str(Path(sysconfig.get_path("stdlib"), "os.py"))
QT = PySide6.QtCore.__file__


@pytest.fixture(scope="module")
def licensing():
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


@pytest.mark.parametrize(
    ("entry", "objection"),
    [
        (("libreadline.so.8", "/nowhere/libreadline.so.8", "BINARY"), "unknown origin"),
        (("libreadline.so.8", PYTHON, "BINARY"), "not known to be free"),
        (("lib-dynload/readline.cpython-311.so", PYTHON, "EXTENSION"), "links to"),
        (("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", QT, "BINARY"), "not known to be free"),
        (("PySide6/Qt6Charts.dll", QT, "BINARY"), "not known to be free"),
        (("numpy.libs/libx265-1a2b.so.199", numpy.__file__, "BINARY"), "not known to be free"),
    ],
)
def test_a_file_is_refused(licensing, entry, objection):
    found = licensing.objections(licensing.by_owner([entry]))
    assert any(objection in line and Path(entry[0]).name in line for line in found)


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-only", True),
        ("AGPL-3.0-or-later", True),
        ("GNU General Public License v2 or later (GPLv2+)", True),
        ("MIT AND GPL-2.0-only", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("", True),
        ("LGPL-3.0-only OR GPL-3.0-only", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("MPL-2.0 AND (Apache-2.0 OR MIT)", False),
    ],
)
def test_a_distribution_is_judged_by_its_licence(licensing, licence, refused):
    part = licensing.Part("library", "1", licence, (SCRIPT,))
    assert bool(licensing.objections({part: []})) == refused


def test_the_notices_name_what_is_shipped_and_nothing_else(licensing, tmp_path):
    files = licensing.by_owner(
        [
            ("PySide6/Qt/lib/libQt6Core.so.6", QT, "BINARY"),
            ("numpy.libs/libgfortran-0400.so.5", numpy.__file__, "BINARY"),
        ]
    )
    assert not licensing.objections(files)
    page, texts = (Path(e[1]).read_text("utf-8") for e in licensing.write_notices(files, tmp_path))
    assert f"| numpy | {numpy.__version__} |" in page and "| scipy |" not in page
    assert "| numpy | GPL-3.0 with the GCC Runtime Library Exception |" in page
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts and "NumPy Developers" in texts
