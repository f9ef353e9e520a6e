"""Progress on standard error, shown only for work that takes a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from aias_app.progress import Progress


@contextmanager
def progress_bar(title: str, unit: str) -> Iterator[Progress]:
    with tqdm(desc=title, unit=f" {unit}", delay=1, leave=False, mininterval=0.5) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress
