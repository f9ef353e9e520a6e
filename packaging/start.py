"""Where the bundled app starts."""

import os
import sys
from pathlib import Path

from aias_app.cli.main import main

# PyInstaller points these at the bundle, which finds its libraries without them. Left so, they
# would load our Qt into the browser or the editor that we open a file with.
os.environ.pop("QT_PLUGIN_PATH", None)
os.environ.pop("LD_LIBRARY_PATH", None)
# A lasting place for matplotlib's list of fonts, apart from that of the user's own matplotlib.
cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
os.environ["MPLCONFIGDIR"] = str(Path(cache, "aias", "matplotlib"))

sys.exit(main())
