"""Build the self-contained app, and this system's installer of it, into dist/.

pip install ".[package]" && python packaging/build.py
"""

import filecmp
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import debian
import PyInstaller.__main__
from contents import ROOT
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, str(ROOT))  # this tree, whichever is installed
from aias_app.about import ICON, __version__

HERE, WORK, DIST = ROOT / "packaging", ROOT / "build" / "app", ROOT / "dist"
APP = DIST / "aias"


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    icon = QImageReader(str(ICON))
    icon.setScaledSize(QSize(1024, 1024))
    icon.read().save(str(WORK / "aias.png"))
    places = ["--workpath", str(WORK), "--distpath", str(DIST)]
    PyInstaller.__main__.run([str(HERE / "aias.spec"), "--noconfirm", "--log-level=WARN", *places])
    installer = {"linux": _linux, "win32": _windows, "darwin": _macos}[sys.platform]()
    print(f"{APP}: {debian.size(APP) / 1e6:.0f} MB")
    print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB")


def _linux() -> Path:
    _link_twins()
    for binary in debian.binaries(APP):
        if not {"PySide6", "shiboken6"} & set(binary.relative_to(APP).parts):  # Qt ships unchanged
            _strip(binary)
    return debian.package(APP, ICON, __version__, WORK / "deb")


def _link_twins() -> None:
    """Keep one of each library that two wheels bring."""
    first: dict[str, Path] = {}
    for library in sorted(APP.glob("_internal/*.libs/*")):
        twin = first.setdefault(library.name, library)
        if twin != library and filecmp.cmp(twin, library, shallow=False):
            library.unlink()
            library.symlink_to(os.path.relpath(twin, library.parent))


def _strip(binary: Path) -> None:
    """strip misaligns some libraries that a wheel's maker has renamed: those stay as they are."""
    whole = binary.read_bytes()
    subprocess.run(["strip", "--strip-unneeded", binary], check=True)
    if subprocess.run(["ldd", binary], capture_output=True).returncode:
        binary.write_bytes(whole)


def _windows() -> Path:
    folders = [os.environ["PATH"], os.path.expandvars(r"%ProgramFiles(x86)%\Inno Setup 6")]
    compiler = shutil.which("iscc", path=os.pathsep.join(folders))
    if not compiler:
        sys.exit(f"{APP} is built. Its installer needs Inno Setup 6.")
    name = f"aias-{__version__}-setup"
    values = [f"/DVersion={__version__}", f"/DApp={APP}", f"/O{DIST}", f"/F{name}"]
    subprocess.run([compiler, "/Q", *values, HERE / "windows" / "aias.iss"], check=True)
    return DIST / f"{name}.exe"


def _macos() -> Path:
    disk, image = WORK / "disk", DIST / f"aias-{__version__}-{platform.machine()}.dmg"
    shutil.copytree(DIST / "AIAS.app", disk / "AIAS.app", symlinks=True)
    (disk / "Applications").symlink_to("/Applications")
    create = ["hdiutil", "create", "-ov", "-volname", "AIAS", "-format", "ULMO"]
    subprocess.run([*create, "-srcfolder", disk, image], check=True)
    return image


if __name__ == "__main__":
    main()
