"""Search many image files: on all cores, or on a Dask cluster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats.pictures.images import read_image
from aias_app.imaging.autotrace.search import Fit, Search
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.study.parallel import on_all_cores
from aias_app.study.tracing.learning import networks_for

_WORTH_ALL_CORES = 12  # images
_MOST_CORES = 4  # each holds the networks and an image, about 450 MB
_PATIENCE = 15  # seconds for a cluster to answer


@dataclass(frozen=True, eq=False)
class Traced:
    """What was found in one image: the likeliest fit first, and none if it has no specimen."""

    path: Path
    fits: Sequence[Fit] = ()
    error: str = ""  # why it could not be searched, with the file's name


def trace(searcher: Searcher, paths: Sequence[Path]) -> Iterator[Traced]:
    """Search each image, in order. One that cannot be read does not stop the rest."""
    networks_for(searcher)  # so that the workers find them here
    return on_all_cores(partial(_trace, searcher), paths, _WORTH_ALL_CORES, 3, _MOST_CORES)


def trace_on(cluster: str, searcher: Searcher, paths: Sequence[Path]) -> Iterator[Traced]:
    """In any order. The workers are sent the model and the paths, and read the images."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('a cluster needs Dask: install AIAS with the extra "cluster"') from None
    try:
        client = Client(cluster, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"{cluster}: no Dask scheduler answers there") from None
    with client:
        shared = client.submit(_same, searcher)
        tasks = {client.submit(_trace, shared, p.absolute(), pure=False): p for p in paths}
        for task in as_completed(tasks, loop=client.loop):
            traced = task.result()
            yield Traced(tasks.pop(task), traced.fits, traced.error)


def _same(searcher: Searcher) -> Searcher:
    """As a task's result it is sent once, and outlasts the loss of a worker."""
    return searcher


def _trace(searcher: Searcher, path: Path) -> Traced:
    networks = networks_for(searcher)
    try:
        return Traced(path, Search(searcher, read_image(path), networks).find())
    except InputError as error:
        return Traced(path, error=str(error))
    except MemoryError:
        return Traced(path, error=f"{path}: there is not enough memory to search it")
