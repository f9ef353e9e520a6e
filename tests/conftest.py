import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# No test downloads pretrained weights: those that want networks bring their own.
os.environ["AIAS_WEIGHTS"] = str(Path(__file__).parent)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--real-data", action="store_true", help="fail where real data is missing")


@pytest.fixture(scope="session")
def shared(pytestconfig):
    """The folder of real data beside the checkout, which may not be passed on."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        stop = pytest.fail if pytestconfig.getoption("real_data") else pytest.skip
        stop("the real data is not beside this checkout")
    return folder
