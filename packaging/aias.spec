# PyInstaller's recipe, for all three systems. build.py runs it.
import sys
from pathlib import Path

import contents
import licensing

from aias_app.about import __version__
from aias_app.formats import weights

work = Path(workpath)
included, excluded = contents.modules()
app = Analysis(
    ["start.py"],
    pathex=[contents.ROOT],
    hiddenimports=included,
    excludes=excluded,
    datas=[(contents.ROOT / folder, place) for folder, place in contents.FOLDERS.items()],
    optimize=2,  # docstrings would take megabytes
    hooksconfig={"matplotlib": {"backends": ["agg", "svg", "pdf"]}},
)
# That hook has matplotlib list the system's fonts anew in every run: see start.py.
scripts = [entry for entry in app.scripts if entry[0] != "pyi_rth_mplconfig"]
# A library that no wheel brought is the system's to supply. On macOS PyInstaller takes in none of
# the system's, so there it would be one that users lack: it stays, and is objected to.
binaries = [e for e in app.binaries if sys.platform == "darwin" or licensing.owner(e[1])]
files = contents.trim(binaries + app.datas)

owners = licensing.by_owner([*scripts, *app.pure, *files])
if objections := licensing.objections(owners):
    sys.exit("\n  ".join(["These may not be shipped (see licensing.py):", *objections]))
files += licensing.write_notices(owners, work)
weights.load_networks(print)  # downloads them if need be, and checks their digests
files += [
    (f"aias_app/resources/weights/{each.file}", str(weights.find(each, print).resolve()), "DATA")
    for each in weights.SOURCES
]

code = PYZ(app.pure)
icon = None if sys.platform == "linux" else str(work.parent / "aias.png")
# Windows needs one program for the terminal, and another that opens no terminal.
consoles = {"aias": True, "aiasw": False} if sys.platform == "win32" else {"aias": False}
programs = [
    EXE(code, scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, files, name="aias")

if sys.platform == "darwin":
    kinds = {"aias": "AIAS project", "aiasmodel": "AIAS shape model", "aiasreading": "AIAS blind sample"}
    BUNDLE(
        folder,
        name="AIAS.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.aias.AIAS",
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": title,
                    "CFBundleTypeExtensions": [suffix],
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                }
                for suffix, title in kinds.items()
            ]
        },
    )
