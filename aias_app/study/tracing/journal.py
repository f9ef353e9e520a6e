"""What a batch has found so far, a line for each image, so that it can go on after a stop."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson

from aias_app.curves.topology import Topology
from aias_app.imaging.autotrace.search import Fit
from aias_app.study.tracing.batch import Traced

_NAME = ".fits-so-far"
_ARRAYS = ("marks", "shown", "doubt")
_VALUES = ("mirrored", "side", "inverted", "confidence")


class Journal:
    """A line counts only for the same model file, and an image file that has not changed."""

    def __init__(self, folder: Path, model: Path, topology: Topology) -> None:
        self._path, self._topology = folder / _NAME, topology
        self._model = hashlib.sha256(model.read_bytes()).digest()

    def read(self, paths: Sequence[Path]) -> Iterator[Traced]:
        if not self._path.exists():
            return
        wanted = {self._key(path): path for path in paths}
        with self._path.open("rb") as lines:
            for line in lines:
                with suppress(KeyError, ValueError):  # of another batch, or cut short by a crash
                    key, fits = orjson.loads(line)
                    yield Traced(wanted[key], list(map(self._fit, fits)))

    def add(self, traced: Traced) -> None:
        """An image that could not be read is tried again."""
        if traced.error:
            return
        fits = [{name: getattr(fit, name) for name in (*_ARRAYS, *_VALUES)} for fit in traced.fits]
        line = orjson.dumps([self._key(traced.path), fits], default=lambda array: array.tolist())
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as stream:
            stream.write(b"\n" + line)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def _key(self, path: Path) -> str:
        state = (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
        return hashlib.sha256(
            self._model + ascii((str(path.resolve()), state)).encode()
        ).hexdigest()

    def _fit(self, values: dict) -> Fit:
        values.update({name: np.array(values[name]) for name in _ARRAYS})
        return Fit(self._topology, **values)
