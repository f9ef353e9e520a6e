"""What a command tells its user, all on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from aias_app.progress import Progress

_LOG_PAUSE = 30  # seconds


def say(*lines: object) -> None:
    for line in lines:
        print(line, file=sys.stderr)


@contextmanager
def progress_bar(title: str, unit: str) -> Iterator[Progress]:
    """Shown only for work that takes a while: a bar on a terminal, and rare lines in a log."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield _logged(title, unit)
        return
    from tqdm import tqdm

    with tqdm(desc=title, unit=f" {unit}", delay=1, leave=False, mininterval=0.5) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress


def _logged(title: str, unit: str) -> Progress:
    due = time.monotonic() + _LOG_PAUSE

    def progress(done: int, total: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + _LOG_PAUSE
            say(f"{title}: {done:,} of {total:,} {unit}")

    return progress
