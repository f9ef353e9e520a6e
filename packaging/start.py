"""Where the bundled app starts."""

import os
import re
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

# joblib starts the process that cleans up after its workers as `python -c`, which here is this app.
if cleaner := re.match(r"from joblib\S+resource_tracker import main; main\((\d+)", sys.argv[-1]):
    from joblib.externals.loky.backend import resource_tracker

    sys.exit(resource_tracker.main(int(cleaner[1])))
sys.exit(main())
