"""The .deb of a built app."""

import shutil
import subprocess
import sys
from pathlib import Path

LINUX = Path(__file__).parent / "linux"
# Qt loads these only on a desktop that has their libraries, so the package does not ask for them.
OPTIONAL = ("libqgtk3.so",)


def size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def binaries(app: Path) -> list[Path]:
    return [path for path in app.rglob("*.so*") if not path.is_symlink() and path.is_file()]


def package(app: Path, icon: Path, version: str, work: Path) -> Path:
    if not shutil.which("dpkg-shlibdeps"):
        sys.exit(f"{app} is built. Its .deb needs dpkg-dev.")
    tree, inside = work / "tree", app / "_internal"
    shutil.copytree(app, tree / "opt/aias", symlinks=True)
    shared = {
        "applications/aias.desktop": LINUX / "aias.desktop",
        "mime/packages/aias.xml": LINUX / "aias.xml",
        "icons/hicolor/scalable/apps/aias.svg": icon,
        "doc/aias/copyright": inside / "aias_app/docs/notices.md",
    }
    for place, source in shared.items():
        (tree / "usr/share" / place).parent.mkdir(parents=True)
        shutil.copyfile(source, tree / "usr/share" / place)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/aias").symlink_to("/opt/aias/aias")

    (tree / "DEBIAN").mkdir()
    architecture = _run("dpkg", "--print-architecture")
    control = (LINUX / "control").read_text(encoding="utf-8")
    control = control.format(
        version=version,
        architecture=architecture,
        kilobytes=size(tree) // 1024,
        libraries=_dependencies(tree / "opt/aias", work),
    )
    (tree / "DEBIAN/control").write_text(control, encoding="utf-8")
    _run("chmod", "-R", "u=rwX,go=rX", tree)  # whatever the builder's umask
    deb = app.parent / f"aias_{version}_{architecture}.deb"
    _run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", tree, deb)
    return deb


def _dependencies(app: Path, work: Path) -> str:
    """The system's packages that the app's binaries link to, with their least versions."""
    (work / "debian").mkdir()
    (work / "debian/control").touch()  # it will not run outside a source package
    linked = [app / "aias", *(path for path in binaries(app) if path.name not in OPTIONAL)]
    flags = ["-O", "--warnings=0", "--ignore-missing-info", f"-l{app / '_internal'}"]
    return _run("dpkg-shlibdeps", *flags, *linked, cwd=work).partition("=")[2]


def _run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout.strip()
