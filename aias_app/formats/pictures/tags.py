"""Reading DICOM tags without ever quoting one."""

import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pydicom

from aias_app.errors import InputError


@contextmanager
def discreet() -> Iterator[None]:
    """pydicom quotes the values of tags in its warnings, its log and its errors."""
    warnings.filterwarnings("ignore", module=r"pydicom\.")
    logging.getLogger("pydicom").disabled = True
    try:
        yield
    except (InputError, MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        cause = f"is damaged, or is DICOM of a kind that cannot be read ({type(error).__name__})"
        raise InputError(cause) from None


def holder(data: pydicom.Dataset, keyword: str) -> pydicom.Dataset:
    """Where a tag stands: at the top, or in an enhanced image's groups for its first frame."""
    if keyword not in data:
        for groups in ("PerFrameFunctionalGroupsSequence", "SharedFunctionalGroupsSequence"):
            for element in (data.get(groups) or [()])[0]:
                if element.VR == "SQ" and element.value and keyword in element.value[0]:
                    return element.value[0]
    return data


def numbers(data: pydicom.Dataset, keyword: str) -> list[float]:
    """A tag's values; none if it is absent or malformed, which need not cost the image."""
    try:
        values = [float(value) for value in np.atleast_1d(holder(data, keyword).get(keyword, []))]
    except (TypeError, ValueError):
        return []
    return values if all(map(math.isfinite, values)) else []


def text(data: pydicom.Dataset, keyword: str) -> str:
    """A tag's first value, in capitals."""
    values = np.atleast_1d(holder(data, keyword).get(keyword) or "")
    return str(values[0]).strip().upper()
