import numpy as np
import pytest

from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions


@pytest.fixture
def arch():
    """An open curve of 8 points, with negative values and values past a thousand."""
    turn = np.linspace(0, 2.5, 8)
    return np.column_stack([1200.5 * np.cos(turn), 400 * np.sin(turn) - 7]).round(2)


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read():
    return lambda *paths, **options: read_specimens(paths, ReadOptions(**options), single=True)
