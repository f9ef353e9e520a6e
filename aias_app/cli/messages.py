"""What a command tells its user, all on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from aias_app.progress import Progress


def say(*lines: object) -> None:
    for line in lines:
        print(line, file=sys.stderr)


@contextmanager
def progress_bar(title: str, unit: str) -> Iterator[Progress]:
    """Shown only for work that takes a while. In a log it ends its line, and moves less often."""
    is_log = not (sys.stderr and sys.stderr.isatty())
    pause = 2 if is_log else 0.5
    with tqdm(desc=title, unit=f" {unit}", delay=2 * pause, leave=is_log, mininterval=pause) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress
        bar.n = bar.total or 0
